import { LAUNCHER } from '#testing/built-app.ts';

export interface Call {
  name: string;
  input: unknown;
}

/** How to drive one agent. Every one listed in `main.ts` is run in turn, and gets a column. */
export interface Agent {
  name: string;
  /** The command that runs one prompt to its end, with every right. */
  headless(modelUrl: string, prompt: string): string[];
  /** The command that serves its window, and prints the address. */
  serve(modelUrl: string): string[];
  read(path: string): Call;
  edit(path: string, from: string, to: string): Call;
  grep(pattern: string): Call;
  shell(command: string): Call;
}

export function cassOptions(modelUrl: string): string[] {
  return ['--base-url', modelUrl, '--model', 'scripted', '--context-window', '1000000'];
}

export const cass: Agent = {
  name: 'Cass',
  headless: (url, prompt) => [
    process.execPath,
    LAUNCHER,
    'run',
    '--full-access',
    ...cassOptions(url),
    prompt,
  ],
  serve: (url) => [process.execPath, LAUNCHER, 'serve', ...cassOptions(url)],
  read: (path) => ({ name: 'read_file', input: { path } }),
  edit: (path, from, to) => ({ name: 'edit_file', input: { path, old_string: from, new_string: to } }),
  grep: (pattern) => ({ name: 'grep', input: { pattern } }),
  shell: (command) => ({ name: 'shell', input: { command } }),
};

import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ChatRecord } from '#shared/records/index.ts';
import { LAUNCHER } from '#testing/built-app.ts';
import type { ModelOptions } from '#testing/scripted-model.ts';
import { numbered, TURN_PROMPT } from './long-chat.ts';
import { outputOf, type Stage } from './stage.ts';

export interface Call {
  name: string;
  input: unknown;
}

/** How to drive one agent. Each gets a column. */
export interface Agent {
  name: string;
  protocol?: ModelOptions['protocol'];
  /** Writes the settings that point it at the stage's model. */
  setUp?(stage: Stage): void;
  /** The command that runs one prompt to its end, with every right. */
  headless(stage: Stage, prompt: string): string[];
  window?: AgentWindow;
  read(path: string): Call;
  edit(path: string, from: string, to: string): Call;
  grep(pattern: string): Call;
  shell(command: string): Call;
}

/** An agent's window, as served to a browser. */
export interface AgentWindow {
  /** The command that serves it, and prints the address. */
  serve(stage: Stage, chat?: string): string[];
  /** The page of `chat`, or of a new one. */
  page(stage: Stage, address: string, chat?: string): string;
  /** Runs one real turn, saves a chat that repeats it, and gives the chat's id. */
  repeatTurn(stage: Stage, turns: number): Promise<string>;
  /** A selector for the composer, once it takes typing. */
  composer: string;
}

export function cassOptions({ model }: Stage): string[] {
  return ['--base-url', model.url, '--model', 'scripted', '--context-window', '1000000'];
}

export const cass = {
  name: 'Cass',
  headless: (stage, prompt) => [
    process.execPath,
    LAUNCHER,
    'run',
    '--full-access',
    ...cassOptions(stage),
    prompt,
  ],
  window: {
    serve: (stage, chat) => [
      process.execPath,
      LAUNCHER,
      'serve',
      ...cassOptions(stage),
      ...(chat ? ['--resume', chat] : []),
    ],
    page: (_stage, address) => address,
    repeatTurn,
    composer: 'textarea:enabled',
  },
  read: (path) => ({ name: 'read_file', input: { path } }),
  edit: (path, from, to) => ({ name: 'edit_file', input: { path, old_string: from, new_string: to } }),
  grep: (pattern) => ({ name: 'grep', input: { pattern } }),
  shell: (command) => ({ name: 'shell', input: { command } }),
} satisfies Agent;

async function repeatTurn(stage: Stage, turns: number): Promise<string> {
  const output = await outputOf(stage.start([...cass.headless(stage, TURN_PROMPT), '--json']));
  const [opening = '', ...turn] = output.trim().split('\n');
  const { id } = JSON.parse(opening) as { id: string };

  let parent = (JSON.parse(turn.at(-1) ?? '') as ChatRecord).id;
  let lines = '';
  for (let copy = 1; copy < turns; copy++) {
    for (const line of turn) {
      const renamed = line.replaceAll(/"(call|id)":"([^"]+)"/g, `"$1":"$2-${copy}"`);
      const record = JSON.parse(renamed) as ChatRecord;
      lines += `${numbered(JSON.stringify({ ...record, parent }), copy + 1)}\n`;
      parent = record.id;
    }
  }
  appendFileSync(chatFileOf(stage, id), lines);
  return id;
}

export function chatFileOf({ home }: Stage, id: string): string {
  const paths = readdirSync(home, { recursive: true, encoding: 'utf8' });
  return join(home, paths.find((path) => path.endsWith(`${id}.jsonl`)) ?? '');
}

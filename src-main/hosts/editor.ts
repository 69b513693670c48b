import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { quoteArgument } from '../workspace/processes/shell.ts';

const KNOWN_EDITORS = ['code --goto', 'cursor --goto', 'codium --goto', 'zed', 'subl'];

/** Never hands the file to the system's "open", which would run a script rather than show it. */
export async function openInEditor(
  engine: Engine,
  project: string | undefined,
  file: string,
  line = 1,
): Promise<void> {
  const path = resolve(project ?? '', file);
  if (!existsSync(path)) throw new UserError(`${path} does not exist.`);
  const env = await commandEnvironment(engine);
  const template = preferencesOf(engine).editorCommand || installedEditor(env);
  if (!template) throw new UserError('Cass found no editor. Set the editor command in Settings.');

  const command = (template.includes('{path}') ? template : `${template} {path}`)
    .replaceAll('{line}', String(line))
    .replaceAll(/"\{path\}"|'\{path\}'|\{path\}/g, () => quoteArgument(path));
  const shell = process.platform === 'win32' ? 'powershell.exe' : true;
  // The editor is the user's, so it outlives Cass.
  const child = spawn(command, { shell, env, detached: shell === true, stdio: 'ignore', windowsHide: true });
  child.unref();
  const [status] = await once(child, 'exit', { signal: AbortSignal.timeout(1500) }).catch(() => [0]);
  if (status !== 0) throw new UserError(`The editor command failed: ${command}. Check it in Settings.`);
}

function installedEditor(env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter);
  const editor = KNOWN_EDITORS.find((command) =>
    folders.some((folder) => existsSync(join(folder, command.replace(/ .*/, '')))),
  );
  return editor && `${editor} {path}:{line}`;
}

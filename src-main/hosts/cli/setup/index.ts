import type { Engine } from '../../../core/engine.ts';
import { UserError } from '../../../core/errors.ts';
import { projectAt, type Project } from '../../../core/project.ts';
import { checkSetup } from '../../../settings/check.ts';
import { requireSoundFiles } from '../../../settings/home-files.ts';
import { redactKeys } from '../../../settings/keys.ts';
import { Cancelled } from './prompts.ts';
import { runLogin, runLogout } from './wizard.ts';

/** Gives the exit status. */
export async function runSetupCommand(
  engine: Engine,
  name: 'setup' | 'login' | 'logout' | 'check',
  cwd: string,
): Promise<number> {
  const project = projectAt(engine, cwd);
  if (name === 'check') return printCheck(project);
  requireSoundFiles(engine);
  if (!process.stdin.isTTY) {
    const instead =
      name === 'logout' ? 'use `cass run "/logout PROVIDER"`' : `edit the files in ${engine.home}`;
    throw new UserError(`cass ${name} asks questions, so it needs a terminal. In a script, ${instead}.`);
  }
  try {
    await (name === 'logout' ? runLogout(project) : runLogin(project));
    return 0;
  } catch (error) {
    if (error instanceof Cancelled) return 130;
    throw error;
  }
}

async function printCheck(project: Project): Promise<number> {
  const findings = await checkSetup(project);
  for (const { level, text } of findings) {
    const stream = level === 'error' ? process.stderr : process.stdout;
    stream.write(`${level.padEnd(8)}${redactKeys(project.engine, text)}\n`);
  }
  return findings.some(({ level }) => level === 'error') ? 1 : 0;
}

import { join } from 'node:path';
import { fenced } from '../chats/export.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { describeHooks, hooksPath, readHooks, trustItemFor } from '../hooks/config.ts';
import { defaultHooks } from '../hooks/defaults.ts';
import { writeJsonFile } from '../settings/json-file.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { grantTrust, isTrusted } from '../settings/trust.ts';
import { displayPath } from '../workspace/paths.ts';
import type { Command, CommandResult } from './command.ts';

export default {
  name: 'hooks',
  usage: '[init]',
  summary: 'Show the commands that run after file changes, or set them up',
  suggest: () => [{ args: 'init', detail: 'Add hooks for the formatters that this project uses' }],
  run({ project: { origin } }, args): CommandResult {
    const action = args.trim().toLowerCase();
    if (action === 'init') createHooks(origin);
    else if (action !== '') throw new UserError(`/hooks has no "${args.trim()}". Use /hooks or /hooks init.`);

    const config = readHooks(origin);
    if (!config)
      return { text: 'This project has no hooks. `/hooks init` adds some for its formatters and linters.' };
    const file = `\`${displayPath(origin.root, config.path)}\``;
    if (config.hooks.length === 0) return { text: `${file} lists no hooks.` };
    const state = isTrusted(origin, trustItemFor(config.hooks))
      ? 'They run after each matching change.'
      : 'They do not run until you trust them: see `/trust`.';
    const heading = action === 'init' ? `Created ${file} with these hooks.` : `The hooks in ${file}.`;
    return { text: `${heading} ${state}\n\n${fenced(describeHooks(config.hooks))}` };
  },
} satisfies Command;

function createHooks(project: Project): void {
  const existing = hooksPath(project);
  if (existing)
    throw new UserError(
      `${displayPath(project.root, existing)} exists already. Edit it, or delete it to start again.`,
    );
  const entries = defaultHooks(project.root);
  const content = { version: 1, after_tool: { write_file: entries, edit_file: entries } };
  writeJsonFile(join(ensureCassFolder(project), 'hooks.json'), content);
  // The user asked for these, and every command in them is Cass's own.
  grantTrust(project, trustItemFor(readHooks(project)?.hooks ?? []));
}

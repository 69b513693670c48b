import { fenced } from '../chats/export.ts';
import { findMemory, loadInstructions, memoryPath } from '../context/instructions.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { formatSize, writeAtomically } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

const STARTER = `# Project memory

Lasting facts about this project: how to build and test it, conventions, decisions.
`;

export default {
  name: 'memory',
  usage: '[init]',
  summary: 'Show the instruction files and the project memory',
  suggest: () => [{ args: 'init', detail: 'Create the memory file' }],
  async run({ project }, args) {
    if (args.toLowerCase() === 'init') return { text: await createMemory(project) };
    if (args) throw new UserError('Use /memory, or /memory init.');

    const files = await loadInstructions(project);
    const rows = files.map(({ path, text, warning }) =>
      [path, warning ?? formatSize(Buffer.byteLength(text))].map(plain),
    );
    const memory = files.find(({ path }) => path === displayPath(project.root, memoryPath(project)));
    const parts = [
      rows.length > 0
        ? table(['In every request', 'Size'], rows)
        : 'No `global.md`, `AGENTS.md` or `CASS.md` was found.',
      memory ? fenced(memory.text, 'markdown') : 'The project has no memory yet. `/memory init` starts one.',
    ];
    return { text: parts.join('\n\n') };
  },
} satisfies Command;

async function createMemory(project: Project): Promise<string> {
  const path = memoryPath(project);
  const name = plain(displayPath(project.root, path));
  if (findMemory(project)) return `${name} already exists.`;
  ensureCassFolder(project.origin);
  await writeAtomically(path, STARTER);
  return `Created ${name}.`;
}

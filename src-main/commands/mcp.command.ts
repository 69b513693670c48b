import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MCP_STATUS_LABELS } from '#shared/views/mcp.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { PATIENCE_MS } from '../mcp/ready.ts';
import { mcpOf, serversFor } from '../mcp/servers.ts';
import { writeJsonFile } from '../settings/json-file.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';
import { splitFirstWord } from './words.ts';

const USAGE = '[init|load|connect NAME [COMMAND|URL]|disconnect NAME]';

export default {
  name: 'mcp',
  usage: USAGE,
  summary: 'Show and manage MCP servers',
  suggest: ({ project }) => [
    { args: 'init', detail: 'Create .cass/mcp.json' },
    { args: 'load', detail: 'Read the files again, and connect' },
    ...mcpOf(project).all.map(({ config, status }) => ({
      args: `${status === 'connected' ? 'disconnect' : 'connect'} ${config.name}`,
    })),
  ],
  async run(chat, args) {
    const { project, engine } = chat;
    const [verb, rest] = splitFirstWord(args);
    const [, name = '', target] = /^(\S*)\s*([^]*)$/.exec(rest) ?? [];
    if (verb === 'init') return { text: createConfig(project) };

    const servers = serversFor(chat);
    const work: Promise<void>[] = [];
    if (verb === 'connect' && name) work.push(servers.connect(name, target));
    else if (verb === 'disconnect' && name) work.push(servers.disconnect(name));
    else if (verb === 'load') for (const server of idleServers(project)) void server.connect();
    else if (verb) throw new UserError(`Use /mcp ${USAGE}.`);
    if (verb === 'load' || (!verb && !engine.interactive))
      work.push(...servers.all.map(({ settled }) => settled));
    // In the window, a slow server is followed on the screen, where it can be cancelled.
    const done = Promise.all(work).then(() => true);
    const inTime = await (engine.interactive
      ? Promise.race([done, delay(PATIENCE_MS, false, { ref: false })])
      : done);

    const problem = verb === 'connect' && servers.named(name).problem;
    if (problem) throw new UserError(`The MCP server "${name}" did not start: ${problem}`);
    return {
      text: describe(project),
      action: verb && inTime ? undefined : { type: 'show-dialog', dialog: 'mcp' },
    };
  },
} satisfies Command;

function idleServers(project: Project): ReturnType<typeof mcpOf>['all'] {
  return mcpOf(project).all.filter(
    ({ status, config }) => ['off', 'failed'].includes(status) && !config.settings.disabled,
  );
}

function describe(project: Project): string {
  const { servers, warnings } = mcpOf(project).overview();
  const rows = servers.map(({ name, source, status, problem, tools }) =>
    [name, source, MCP_STATUS_LABELS[status], problem ?? tools.map((tool) => tool.name).join(', ')].map(
      plain,
    ),
  );
  const listing = rows.length > 0 ? [table(['Server', 'From', 'Status', 'Tools'], rows)] : [];
  return [...warnings.map(plain), ...listing].join('\n\n') || 'No MCP servers. `/mcp init` starts a file.';
}

function createConfig({ origin, engine }: Project): string {
  const path = join(ensureCassFolder(origin), 'mcp.json');
  if (existsSync(path)) return '`.cass/mcp.json` already exists. `/mcp load` reads it again.';
  const example = { command: 'node', args: [join(engine.docs, '..', 'examples', 'mcp', 'server.js')] };
  const files = {
    command: 'npx',
    args: ['-y', '@modelcontextprotocol/server-filesystem', '.'],
    disabled: true,
  };
  writeJsonFile(path, { servers: { example, files } });
  mcpOf(origin).refresh();
  return 'Created `.cass/mcp.json` with two example servers. Edit it, then `/mcp load`, and trust what you keep.';
}

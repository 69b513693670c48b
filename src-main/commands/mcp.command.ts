import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MCP_STATUS_LABELS } from '#shared/views/mcp.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { mcpOf } from '../mcp/servers.ts';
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
  async run({ project, engine }, args) {
    const servers = mcpOf(project);
    const [verb, rest] = splitFirstWord(args);
    const [, name = '', target] = /^(\S*)\s*([^]*)$/.exec(rest) ?? [];
    if (verb === 'init') return { text: createConfig(project) };

    servers.refresh();
    if (verb === 'connect' && name) await servers.connect(name, target);
    else if (verb === 'disconnect' && name) await servers.disconnect(name);
    else if (verb === 'load') await Promise.all(idleServers(project).map((server) => server.connect()));
    else if (verb) throw new UserError(`Use /mcp ${USAGE}.`);
    if (verb === 'load' || !engine.interactive) await Promise.all(servers.all.map(({ settled }) => settled));
    return { text: describe(project), action: verb ? undefined : { type: 'show-dialog', dialog: 'mcp' } };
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
  const listing =
    rows.length > 0
      ? table(['Server', 'From', 'Status', 'Tools'], rows)
      : 'No MCP servers. `/mcp init` starts a file.';
  return [listing, ...warnings.map(plain)].join('\n\n');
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

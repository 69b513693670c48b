import { UserError } from '../core/errors.ts';
import { serverSpecs } from '../lsp/catalogue.ts';
import { languageServersOf } from '../lsp/servers.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { displayPath } from '../workspace/paths.ts';
import type { Command, CommandResult } from './command.ts';
import { plain, table } from './markdown.ts';

export default {
  name: 'lsp',
  usage: '[restart]',
  summary: 'Show the language servers, or restart them',
  suggest: () => [{ args: 'restart', detail: 'Stop them all; each starts again on first need' }],
  async run({ engine, project }, args): Promise<CommandResult> {
    const action = args.trim().toLowerCase();
    if (action !== '' && action !== 'restart')
      throw new UserError(`/lsp has no "${args.trim()}". Use /lsp or /lsp restart.`);
    const servers = languageServersOf(project);
    if (action === 'restart') servers.reset();
    if (!preferencesOf(engine).languageServers)
      return { text: 'Language servers are off. Turn them on in Settings.' };

    const rows = serverSpecs(engine).map(async (spec) => {
      const [program, ...rest] = (await servers.commandOf(spec)) ?? [];
      if (!program) return [spec.id, 'Not installed', spec.install];
      return [spec.id, servers.stateOf(spec), [displayPath(project.root, program), ...rest].join(' ')];
    });
    return {
      text: table(
        ['Language', 'State', 'Command'],
        (await Promise.all(rows)).map((cells) => cells.map(plain)),
      ),
    };
  },
} satisfies Command;

import type { TrustEntry } from '#shared/contract/settings.ts';
import { fenced } from '../chats/export.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import type { Project } from '../core/project.ts';
import { projectEnvOf } from '../settings/project-env.ts';
import { grantShown, listTrust, noteTrustItem, revokeTrust } from '../settings/trust.ts';
import type { Command } from './command.ts';
import { commandsFileOf, trustItemOf } from './custom.ts';
import { plain } from './markdown.ts';

export default {
  name: 'trust',
  usage: '[code | revoke]',
  summary: 'Review what this project wants to run',

  suggest: () => [{ args: 'revoke', detail: 'Take back all trust in this project' }],

  async run({ engine, project }, args) {
    if (!args && engine.interactive) return { action: { type: 'show-dialog', dialog: 'trust' } };
    await noteShippedItems(project);
    const entries = listTrust(project);
    const pending = entries.filter(({ state }) => state !== 'trusted');
    // Only someone who has been shown these exact items has this code.
    const code = hashOf(
      pending
        .map(({ hash }) => hash)
        .sort()
        .join(),
    ).slice(0, 8);

    if (!args) {
      const advice =
        pending.length > 0 ? [`To trust each that is not trusted yet, run \`/trust ${code}\`.`] : [];
      return {
        text:
          [...entries.map(describe), ...advice].join('\n\n') ||
          'This project ships nothing that needs trust.',
      };
    }
    if (args.toLowerCase() === 'revoke') {
      for (const { id } of entries) revokeTrust(project, id);
      return { text: 'Nothing in this project is trusted now.' };
    }
    if (pending.length === 0 || args.toLowerCase() !== code)
      throw new UserError('That is not the code for what waits now. Run /trust to review it.');
    grantShown(project, pending);
    return { text: `Trusted: ${pending.map(({ title }) => plain(title)).join(', ')}.` };
  },
} satisfies Command;

/** A script's run has met none of these yet. */
async function noteShippedItems(project: Project): Promise<void> {
  const [mcp, hooks] = await Promise.all([
    import('../mcp/config.ts'),
    import('../hooks/config.ts'),
    projectEnvOf(project),
  ]);
  const servers = mcp
    .loadConfigs(project)
    .configs.filter(({ shipped, settings }) => shipped && !settings.disabled);
  const hookList = hooks.readHooks(project)?.hooks ?? [];
  const commands = Object.entries(commandsFileOf(project.origin).value.commands);
  const items = [
    ...servers.map(mcp.trustItemOf),
    ...(hookList.length > 0 ? [hooks.trustItemFor(hookList)] : []),
    ...commands.map(([name, command]) => trustItemOf(name, command)),
  ];
  for (const item of items) noteTrustItem(project, item);
}

function describe({ title, detail, state }: TrustEntry): string {
  return `**${plain(title)}** (${state})\n\n${fenced(detail)}`;
}

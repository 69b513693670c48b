import type { TrustEntry } from '#shared/contract/settings.ts';
import { fenced } from '../chats/export.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { projectEnvOf } from '../settings/project-env.ts';
import { grantShown, listTrust, revokeTrust } from '../settings/trust.ts';
import type { Command } from './command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'trust',
  usage: '[code | revoke]',
  summary: 'Review what this project wants to run',

  suggest: () => [{ args: 'revoke', detail: 'Take back all trust in this project' }],

  async run({ engine, project }, args) {
    if (!args && engine.interactive) return { action: { type: 'show-dialog', dialog: 'trust' } };
    await projectEnvOf(project);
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
      const advice = pending.length > 0 ? [`To trust what waits, run \`/trust ${code}\`.`] : [];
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

function describe({ title, detail, state }: TrustEntry): string {
  return `**${plain(title)}** (${state === 'trusted' ? 'trusted' : `${state}, waiting`})\n\n${fenced(detail)}`;
}

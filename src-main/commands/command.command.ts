import { UserError } from '../core/errors.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { grantTrust, withdrawTrustRequest } from '../settings/trust.ts';
import type { Command } from './command.ts';
import { COMMAND_NAME, commandsFileOf, CUSTOM_KINDS, trustItemOf } from './custom.ts';
import { plain, table } from './markdown.ts';
import { splitFirstWord } from './words.ts';

const USAGE = '[add /NAME prompt|shell|schedule TEXT|rm /NAME]';

export default {
  name: 'command',
  usage: USAGE,
  summary: "List, add or remove this project's own commands",
  suggest: ({ project }) => [
    { args: 'add /' },
    ...Object.keys(commandsFileOf(project.origin).value.commands).map((name) => ({ args: `rm /${name}` })),
  ],
  async run({ project: { origin } }, args, all) {
    const file = commandsFileOf(origin);
    if (file.problem) throw file.problem;
    const [verb, rest] = splitFirstWord(args);
    if (!verb) {
      const rows = Object.entries(file.value.commands).map(([name, { kind, text }]) =>
        [`/${name}`, kind, text].map(plain),
      );
      return {
        text:
          rows.length > 0
            ? table(['Command', 'Kind', 'Does'], rows)
            : 'None yet. Try `/command add /fmt shell npm run format`.',
      };
    }

    const [name, definition] = splitFirstWord(rest.replace(/^\//, ''));
    const exists = Object.hasOwn(file.value.commands, name);
    if (verb === 'rm') {
      if (!exists) throw new UserError(`There is no custom command /${name}. /command lists them.`);
      withdrawTrustRequest(origin, `command:${name}`);
      file.update(({ commands }) => delete commands[name]);
      return { text: `Removed /${plain(name)}.` };
    }

    const [kindWord, text] = splitFirstWord(definition);
    const kind = CUSTOM_KINDS.find((known) => known === kindWord);
    if (verb !== 'add' || !COMMAND_NAME.test(name) || !kind || !text)
      throw new UserError(`Use /command ${USAGE}.`);
    if (!exists && all.some((command) => command.name === name || command.aliases?.includes(name))) {
      throw new UserError(`/${name} is one of Cass's own commands. Choose another name.`);
    }
    if (kind === 'schedule')
      (await import('../scheduler/schedule.ts')).parseTaskRequest(text.replaceAll('$ARGUMENTS', '1m'));
    ensureCassFolder(origin);
    file.update(({ commands }) => (commands[name] = { kind, text }));
    grantTrust(origin, trustItemOf(name, { kind, text }));
    return { text: `${exists ? 'Replaced' : 'Added'} /${plain(name)}.` };
  },
} satisfies Command;

import { equip } from '../agent/equipment.ts';
import { occupy } from '../agent/turn.ts';
import { compact, RECENT_MESSAGES } from '../context/compaction.ts';
import { readGauge } from '../context/gauge.ts';
import type { Command } from './command.ts';

export default {
  name: 'compress',
  aliases: ['compact'],
  usage: '[focus]',
  summary: 'Summarise the older part of the context now',
  run: (chat, focus) => ({
    outcome: occupy(chat, async (signal) => {
      const { model, forStep } = await equip(chat);
      const { prompt } = forStep();
      const gauge = readGauge(chat, model.info, prompt);
      const compacted =
        (await compact(chat, model, gauge, signal, { focus, keep: RECENT_MESSAGES })) ||
        (await compact(chat, model, gauge, signal, { focus, keep: 1 }));
      const [before, after] = [gauge, readGauge(chat, model.info, prompt)].map(({ used, scale }) =>
        Math.round(used * scale).toLocaleString('en-US'),
      );
      const text = compacted
        ? `Compacted from about ${before} to ${after} tokens.`
        : 'There is nothing to compact yet.';
      chat.append({ type: 'notice', level: 'info', title: '/compress', text, markdown: true });
      return true;
    }),
  }),
} satisfies Command;

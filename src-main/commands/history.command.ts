import { contextOf, entriesOf } from '#shared/views/context.ts';
import type { Command } from './command.ts';
import { table } from './markdown.ts';

const KINDS = { user: 'Your messages', assistant: 'Replies', result: 'Tool results' };

export default {
  name: 'history',
  summary: "Count this chat's messages",
  run({ branch }) {
    const sent = entriesOf(contextOf(branch).exchanges).map(({ record }) => record);
    const rows = Object.entries(KINDS).map(([kind, label]) => [
      label,
      ...[branch, sent].map((records) => String(records.filter(({ type }) => type === kind).length)),
    ]);
    return { text: table(['Kind', 'In this branch', "In the model's context"], rows) };
  },
} satisfies Command;

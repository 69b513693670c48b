import type { AccessMode } from './options.ts';

export const MODE_SUMMARIES: Record<AccessMode, string> = {
  'read-only': 'Reads and searches. Changes nothing.',
  'workspace-edit': 'Edits this project. Asks before commands.',
  'full-access': 'Edits and runs anything without asking.',
};

export const FULL_ACCESS_WARNING = {
  title: 'Allow full access in this project?',
  detail:
    'The model will edit files anywhere, read secret files and run commands as you, without asking. ' +
    'Deny rules still hold. Undo cannot take back what a command does outside the project.',
  yes: 'Allow full access',
  no: 'Cancel',
};

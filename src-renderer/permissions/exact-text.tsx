import type { ReactNode } from 'react';
import { spellOutUnseen } from '#shared/unseen.ts';
import { count } from '#shared/words.ts';
import { PlainText } from '../ui/index.ts';

/** More than any command may be, so a command is never shown in part. */
const SHOWN_AT_ONCE = 200_000;

/** Text that the user vouches for. Characters that could hide or reorder part of it are spelled out. */
export function ExactText({ text }: { text: string }): ReactNode {
  const lines = text.split('\n').length;
  return (
    <div>
      <div
        tabIndex={0}
        role="group"
        aria-label="Details"
        className="max-h-[30vh] overflow-y-auto rounded-lg border bg-sunken px-3 py-2"
      >
        <PlainText
          text={spellOutUnseen(text)}
          limit={SHOWN_AT_ONCE}
          className="font-mono text-xs leading-5"
        />
      </div>
      {(lines > 6 || text.length > 500) && (
        <div className="mt-1 text-right text-2xs text-faint">
          {count(lines, 'line')}, {count(text.length, 'character')}
        </div>
      )}
    </div>
  );
}

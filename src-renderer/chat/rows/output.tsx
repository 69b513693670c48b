import clsx from 'clsx';
import type { ReactNode } from 'react';
import { spellOutUnseen } from '#shared/unseen.ts';
import { usePreferences } from '../../engine/index.ts';
import { PlainText } from '../../ui/index.ts';

interface OutputProps {
  text: string;
  /** Shown above the output, as a shell would. */
  command?: string;
  /** Output that is still arriving shows its end. */
  live?: boolean;
}

export function Output({ text, command, live }: OutputProps): ReactNode {
  const { uiResultLimit } = usePreferences();
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-sunken font-mono text-xs">
      {command && <PlainText text={`$ ${spellOutUnseen(command)}`} className="px-3 py-2" />}
      {text && (
        <div
          tabIndex={0}
          className={clsx(
            'flex overflow-y-auto px-3 py-2 text-muted -outline-offset-2',
            live ? 'max-h-48 flex-col-reverse' : 'max-h-80 flex-col',
          )}
        >
          <PlainText text={text.trimEnd()} limit={live ? Infinity : uiResultLimit} />
        </div>
      )}
    </div>
  );
}

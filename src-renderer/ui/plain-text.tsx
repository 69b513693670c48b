import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { Button } from './button.tsx';

const STEP = 50_000;

interface PlainTextProps {
  text: string;
  /** How many characters show at first. */
  limit?: number;
  className?: string;
}

/** Text of any length. It is revealed in steps, since laying out megabytes at once would stall the window. */
export function PlainText({ text, limit = 4000, className }: PlainTextProps): ReactNode {
  const [steps, setSteps] = useState(0);
  const shown = limit + steps * STEP;
  return (
    <div className={clsx('min-w-0 wrap-anywhere whitespace-pre-wrap', className)}>
      {text.slice(0, shown)}
      {text.length > shown && (
        <div className="mt-2 flex flex-wrap items-center gap-2 font-sans text-xs text-faint">
          <Button size="sm" onClick={() => setSteps(steps + 1)}>
            Show more
          </Button>
          {(text.length - shown).toLocaleString()} more characters
        </div>
      )}
    </div>
  );
}

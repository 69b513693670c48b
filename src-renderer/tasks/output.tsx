import type { ReactNode } from 'react';

/** The reversed column keeps the newest lines in view as they arrive. */
export function Output({ text }: { text: string }): ReactNode {
  return (
    <div tabIndex={0} className="flex max-h-56 flex-col-reverse overflow-y-auto rounded-md bg-sunken p-2">
      <pre className="font-mono text-xs wrap-anywhere whitespace-pre-wrap text-muted">
        {text.trimEnd() || 'No output.'}
      </pre>
    </div>
  );
}

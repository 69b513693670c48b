import type { ReactNode } from 'react';
import { CopyButton } from '../copy-button.tsx';
import { CodeLine, useHighlighted } from '../highlight/highlighted.tsx';

export function CodeBlock({ code, language }: { code: string; language?: string }): ReactNode {
  const highlighted = useHighlighted(code, language);
  return (
    <div className="overflow-hidden rounded-lg border bg-sunken">
      <div className="flex h-8 items-center justify-between pr-1 pl-3 text-xs text-faint select-none">
        {language || 'text'}
        <CopyButton text={code} label="Copy code" />
      </div>
      <pre tabIndex={0} className="overflow-x-auto px-3 pb-3 text-[12.5px]/5 -outline-offset-2">
        <code>
          {highlighted.length === 0
            ? code
            : code
                .split('\n')
                .map((line, index) => (
                  <CodeLine key={index} text={line} tokens={highlighted[index]} newline={index > 0} />
                ))}
        </code>
      </pre>
    </div>
  );
}

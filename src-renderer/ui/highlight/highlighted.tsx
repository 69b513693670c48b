import { memo, startTransition, useEffect, useRef, useState, type ReactNode } from 'react';
import type { CodeToken } from './highlight.worker.ts';
import { cachedHighlight, requestHighlight } from './highlighter.ts';

const HIGHLIGHT_LIMIT = 40_000;
/** Code that is streaming in is coloured at most this often, in milliseconds. */
const INTERVAL = 150;

/** The tokens of each line. They may lag behind `code`, which `CodeLine` allows for. */
export function useHighlighted(code: string, language: string | undefined): CodeToken[][] {
  const [lines, setLines] = useState(() => (language && cachedHighlight({ code, language })) || []);
  const askedAt = useRef(0);

  useEffect(() => {
    if (!language || code.length > HIGHLIGHT_LIMIT) return undefined;
    const done = (tokens: CodeToken[][]): void => startTransition(() => setLines(tokens));
    let withdraw: (() => void) | undefined;
    const timer = setTimeout(
      () => {
        askedAt.current = Date.now();
        const cached = cachedHighlight({ code, language });
        if (cached) done(cached);
        else withdraw = requestHighlight({ code, language, done });
      },
      Math.max(0, askedAt.current + INTERVAL - Date.now()),
    );
    return () => {
      clearTimeout(timer);
      withdraw?.();
    };
  }, [code, language]);

  return lines;
}

interface CodeLineProps {
  text: string;
  tokens?: CodeToken[];
  newline?: boolean;
}

/** Always shows `text`: tokens only colour the part of it that they match. */
export const CodeLine = memo(({ text, tokens = [], newline }: CodeLineProps): ReactNode => {
  const coloured = tokens.map((token) => token.text).join('');
  const matches = text.startsWith(coloured);
  return (
    <>
      {newline && '\n'}
      {matches &&
        tokens.map((token, index) => (
          <span key={index} data-token style={{ color: token.colour }}>
            {token.text}
          </span>
        ))}
      {matches ? text.slice(coloured.length) : text}
    </>
  );
});

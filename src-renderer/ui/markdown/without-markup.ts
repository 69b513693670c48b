import { Lexer, type Token } from 'marked';

/** The words of one line of Markdown, for a list that has no room for its styles. */
export function withoutMarkup(line: string): string {
  return wordsOf(Lexer.lexInline(line.replace(/^#{1,6} /, '')));
}

function wordsOf(tokens: Token[]): string {
  return tokens
    .map((token) => {
      if ('tokens' in token && token.tokens) return wordsOf(token.tokens);
      return token.type === 'codespan' ? String(token.text) : token.raw;
    })
    .join('');
}

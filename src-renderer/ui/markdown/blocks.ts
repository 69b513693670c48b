import { Lexer, type Token } from 'marked';

export interface ParsedMarkdown {
  source: string;
  blocks: Token[];
}

/** Text that arrives can still change the last block, or join it to the one before, as with a list's next item. */
const UNSETTLED_BLOCKS = 2;

/** When `text` extends the `previous` text, the settled blocks are kept as they are and only the end is parsed. */
export function parseMarkdown(text: string, previous?: ParsedMarkdown): ParsedMarkdown {
  const source = text.replaceAll(/\r\n?/g, '\n');
  if (source === previous?.source) return previous;
  const settled = previous ? settledBlocks(previous.blocks) : [];
  const head = settled.map((block) => block.raw).join('');
  // A link definition reaches across blocks, so a text that has one is always parsed whole.
  if (!source.startsWith(head) || /^ {0,3}\[[^\]\n]+\]:/m.test(source))
    return { source, blocks: Lexer.lex(source) };
  return { source, blocks: [...settled, ...Lexer.lex(source.slice(head.length))] };
}

function settledBlocks(blocks: Token[]): Token[] {
  let end = blocks.length;
  for (let unsettled = 0; end > 0 && unsettled < UNSETTLED_BLOCKS;) {
    if (blocks[--end]?.type !== 'space') unsettled++;
  }
  // Only a blank line is sure to end a block.
  while (end > 0 && blocks[end - 1]?.type !== 'space') end--;
  return blocks.slice(0, end);
}

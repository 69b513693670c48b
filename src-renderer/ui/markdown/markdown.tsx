import clsx from 'clsx';
import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, Fragment, memo, useState, type ReactNode } from 'react';
import { PlainText } from '../plain-text.tsx';
import { parseMarkdown, type ParsedMarkdown } from './blocks.ts';
import { CodeBlock } from './code-block.tsx';

/** Longer text is shown plain, since parsing it would stall the window. */
const MARKDOWN_LIMIT = 120_000;

/** Quotes and lists nested this deep are no document, and would overflow the parser's stack. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){100}/m;

/** Builds React elements and never HTML, so nothing in `text` can run or load. */
export function Markdown({ text, className }: { text: string; className?: string }): ReactNode {
  const [parser] = useState(incrementalParser);
  if (text.length > MARKDOWN_LIMIT || TOO_DEEP.test(text))
    return <PlainText text={text} className={clsx('text-base', className)} />;
  return (
    <div className={clsx('prose', className)}>
      {parser(text).map((block, index) => (
        <Block key={index} token={block} />
      ))}
    </div>
  );
}

function incrementalParser(): (text: string) => Token[] {
  let parsed: ParsedMarkdown | undefined;
  return (text) => (parsed = parseMarkdown(text, parsed)).blocks;
}

const Block = memo(({ token }: { token: Token }): ReactNode => render(token as MarkedToken));

function renderAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>;
    case 'heading':
      return createElement(`h${token.depth}`, null, renderAll(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, renderAll(token.tokens));
    case 'hr':
    case 'br':
      return createElement(token.type);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/[\s:]/)[0]?.toLowerCase()} />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'list': {
      const items = renderAll(token.items);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'list_item':
      return <li className={clsx(token.task && '-ml-5 list-none')}>{renderAll(token.tokens)}</li>;
    case 'checkbox':
      return (
        <input
          type="checkbox"
          disabled
          checked={token.checked}
          aria-label="Done"
          className="mr-2 align-[-2px]"
        />
      );
    case 'table':
      return renderTable(token);
    case 'link':
      return renderLink(token.href, renderAll(token.tokens));
    case 'image':
      return renderLink(token.href, `Image: ${token.text || token.href}`);
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className="whitespace-pre-wrap">{token.text.trimEnd()}</p> : token.text;
    case 'text':
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case 'escape':
      return token.text;
    default:
      return null;
  }
}

function renderLink(href: string, children: ReactNode): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]): ReactNode =>
    row.map((cell, key) =>
      createElement(tag, { key, style: { textAlign: cell.align } }, renderAll(cell.tokens)),
    );
  return (
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table>
        <thead>
          <tr>{cells('th', header)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells('td', row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function decodeEntities(text: string): string {
  return text.replaceAll(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent,
  );
}

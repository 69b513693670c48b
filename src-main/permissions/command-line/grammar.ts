import { setFlagsFromString } from 'node:v8';
import bashPath from 'tree-sitter-bash/tree-sitter-bash.wasm?asset-path';
import { Language, Parser, type Node } from 'web-tree-sitter';
import runtimePath from 'web-tree-sitter/web-tree-sitter.wasm?asset-path';
import type { Script } from './script.ts';
import { readWord, type Word } from './words.ts';

/** The parser reports every hundred operations. Unlike a clock, counting gives one answer on any machine. */
const MAX_PROGRESS_REPORTS = 30;

/** Nodes that only join commands, and can neither run nor set anything by themselves. */
const JOINERS = ['program', 'list', 'pipeline', 'subshell', 'negated_command'];
const ONE_LINE = ['command', 'redirected_statement', 'file_redirect'];
const SPACE_BETWEEN_COMMANDS = /^(?:[ \t]\\\n|[ \t\n])*$/;
const SPACE_BETWEEN_WORDS = /^(?:[ \t](?:\\\n)*)*$/;
const BARE_WORD = /^(?:[^\s\\;&|<>()`'"]|\\[^\n])+$/;

/** `"$(cat <<'EOF' … EOF)"`, which is how models write a commit message. */
const QUOTED_MESSAGE = /^"\$\(cat <<'(\w+)'\n((?:(?!\1).*\n)*)\1\n *\)"$/;

// Otherwise V8 spends up to 500 ms optimising the grammar's lexer, and the process cannot exit meanwhile. This
// holds for the whole process, whose other WebAssembly (images, HTTP) runs too briefly to gain from optimising.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
const loading = Parser.init({ locateFile: () => runtimePath }).then(async () =>
  new Parser().setLanguage(await Language.load(bashPath)),
);

export async function parseWithGrammar(line: string): Promise<Script> {
  const parser = await loading;
  const script: Script = { commands: [], redirects: [], understood: true, simple: true };
  let reports = 0;
  const tree = parser.parse(line, null, { progressCallback: () => ++reports > MAX_PROGRESS_REPORTS });
  if (!tree) {
    parser.reset();
    return { ...script, understood: false };
  }
  const { rootNode } = tree;
  script.understood = !rootNode.hasError && SPACE_BETWEEN_COMMANDS.test(line.slice(0, rootNode.startIndex));
  for (const pending = [rootNode]; pending.length > 0;) {
    const node = pending.pop() as Node;
    if (messageIn(node, line) !== undefined) continue;
    if (!agreesWithBash(node, line)) script.understood = false;
    collect(node, line, script);
    for (const child of node.namedChildren.toReversed()) pending.push(child);
  }
  tree.delete();
  return script;
}

function collect(node: Node, line: string, script: Script): void {
  if (node.type === 'command') script.commands.push(wordsOf(node, line));
  else if (node.type === 'file_redirect') collectRedirect(node, script);
  else if (node.type.startsWith('here') || (isStructure(node) && !node.namedChildren.every(isStructure)))
    script.simple = false;
}

function isStructure(node: Node): boolean {
  return [...JOINERS, ...ONE_LINE, 'comment'].includes(node.type);
}

function wordsOf(command: Node, line: string): Word[] {
  return command.namedChildren
    .filter(({ type }) => !type.endsWith('_redirect'))
    .map((node) => {
      const text = messageIn(node, line);
      return text === undefined ? readWord(node.text) : { text, kind: 'literal' };
    });
}

/**
 * The text of a quoted message. The bash 3 of macOS counts quotes and brackets inside one, so it may end it early
 * or late. Nothing that could then run may follow a bracket in it, or come after it in the line.
 */
function messageIn(node: Node, line: string): string | undefined {
  const text = node.type === 'string' ? QUOTED_MESSAGE.exec(node.text)?.[2] : undefined;
  if (text === undefined || !/^[\w\s&|;./=>-]*$/.test(line.slice(node.endIndex))) return undefined;
  return /^[^)]*\)[^]*["`$\\]/.test(text) ? undefined : text.replace(/(?<!\n)\n+$/, '');
}

function collectRedirect(node: Node, script: Script): void {
  const target = node.childForFieldName('destination')?.text;
  const operator = node.children.find((child) => !child.isNamed)?.type ?? '';
  if (target === undefined || (operator.endsWith('&') && /^(\d+|-)$/.test(target))) return;
  script.redirects.push({ target: readWord(target), writes: operator !== '<' });
}

/**
 * The grammar was made for editors, and reads a few lines differently from bash without reporting an error:
 * it joins `a` and `\b` on the next line, splits a word at a line continuation, and misses some backquotes.
 */
function agreesWithBash(node: Node, line: string): boolean {
  const { type } = node;
  if (type === 'word') return BARE_WORD.test(node.text);
  if (type === 'comment')
    return /^[ \t\n]?$/.test(line.charAt(node.startIndex - 1)) && line[node.startIndex - 2] !== '\\';
  if (type === 'expansion' || type === 'command_substitution')
    return !/.`./s.test(node.text) || node.text.startsWith('$(');
  if (type === 'heredoc_body') return !node.text.includes('`') || isQuoted(node);
  if (type === 'file_redirect' && node.childrenForFieldName('destination').length > 1) return false;
  if (!isStructure(node)) return true;

  const space = JOINERS.includes(type) ? SPACE_BETWEEN_COMMANDS : SPACE_BETWEEN_WORDS;
  let end = node.startIndex;
  return (
    node.children.every((child, index) => {
      const gap = line.slice(end, child.startIndex);
      end = child.endIndex;
      const needsSpace = type === 'command' && index > 0 && !child.type.endsWith('_redirect');
      return space.test(gap) && !(needsSpace && gap === '');
    }) && space.test(line.slice(end, type === 'program' ? undefined : node.endIndex))
  );
}

function isQuoted(heredocBody: Node): boolean {
  const start = heredocBody.parent?.namedChildren.find(({ type }) => type === 'heredoc_start');
  return /['"\\]/.test(start?.text ?? '');
}

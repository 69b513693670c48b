import { fileURLToPath, pathToFileURL } from 'node:url';
import type {
  DocumentSymbol,
  Hover,
  Location,
  Position,
  SymbolInformation,
} from 'vscode-languageserver-protocol';
import { oneLine } from '#shared/words.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { isSecret } from '../permissions/secrets.ts';
import { formatSize, readWhole } from '../workspace/files.ts';
import { missingPathError } from '../workspace/missing.ts';
import { displayPath, isInside, resolvePath } from '../workspace/paths.ts';
import { checkableText, formatProblem, MAX_CHECKED_BYTES } from './compare.ts';
import type { Session } from './server.ts';
import { languageServersOf } from './servers.ts';
import { withDeadline } from './until.ts';

const WAIT_MS = 45_000;
const MAX_PLACES = 100;
/** The protocol numbers these from 1. */
const SYMBOL_KINDS = (
  'file module namespace package class method property field constructor enum interface function variable ' +
  'constant string number boolean array object key null member struct event operator type'
).split(' ');
/** What these hold is local detail, which would drown an outline. */
const OPAQUE_KINDS = ['method', 'constructor', 'function', 'variable', 'constant', 'property'];

export interface Query {
  action: 'diagnostics' | 'hover' | 'definition' | 'references' | 'symbols';
  path: string;
  line?: number;
  symbol?: string;
}

/** The answer, a line for each finding. */
export async function askServer(project: Project, query: Query, signal: AbortSignal): Promise<string[]> {
  const path = resolvePath(project.root, query.path);
  const bytes = await readWhole(path);
  if (!bytes) throw await missingPathError(project.root, path);
  const servers = languageServersOf(project);
  const [spec] = servers.group([{ path }])[0] ?? [];
  if (!spec)
    throw new UserError(`No language server covers ${query.path}. Use grep, or the project's own checks.`);
  const text = await checkableText(bytes);
  if (text === null)
    throw new UserError(`${query.path} is binary or over ${formatSize(MAX_CHECKED_BYTES)}. Use grep.`);
  const server = await servers.get(spec);
  if ('note' in server) throw new UserError(server.note);

  return withDeadline(WAIT_MS, signal, (deadline) =>
    server.session(deadline, (session) => {
      session.show(path, text);
      return answer(session, { ...query, path }, text, project.root);
    }),
  );
}

async function answer(session: Session, query: Query, text: string, root: string): Promise<string[]> {
  const { action, path, symbol } = query;
  const textDocument = { uri: pathToFileURL(path).href };
  if (action === 'diagnostics')
    return (await session.problems(path)).map((problem) => formatProblem(displayPath(root, path), problem));
  if (action === 'symbols' && symbol) {
    const found = await session.request<SymbolInformation[] | null>('workspace/symbol', { query: symbol });
    return describePlaces(
      root,
      (found ?? []).map(({ location }) => location),
    );
  }
  if (action === 'symbols')
    return outline(
      (await session.request<DocumentSymbol[] | null>('textDocument/documentSymbol', { textDocument })) ?? [],
    );

  const params = { textDocument, position: positionOf(text, query), context: { includeDeclaration: true } };
  if (action === 'hover') {
    const hover = await session.request<Hover | null>('textDocument/hover', params);
    return [hover?.contents ?? []]
      .flat()
      .map((part) => (typeof part === 'string' ? part : part.value).trim())
      .filter(Boolean);
  }
  return describePlaces(
    root,
    [(await session.request<Location | Location[] | null>(`textDocument/${action}`, params)) ?? []].flat(),
  );
}

/** Models count columns badly, so they name the symbol instead. */
function positionOf(text: string, { action, line, symbol }: Query): Position {
  if (!symbol) throw new UserError(`${action} needs symbol, the name to look up, and should have its line.`);
  const escaped = symbol.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
  const pattern = new RegExp(String.raw`(?<![\p{L}\d_$])${escaped}(?![\p{L}\d_$])`, 'u');
  const lines = text.split(/\r\n|\n|\r/);
  const index = line ? Math.floor(line) - 1 : lines.findIndex((each) => pattern.test(each));
  const column = lines[index]?.search(pattern) ?? -1;
  // In `a.b`, the name that is meant is the last.
  if (column >= 0)
    return { line: index, character: column + Math.max(0, symbol.search(/(?<=[.:>])[\p{L}\d_$]+$/u)) };
  const elsewhere = lines.flatMap((each, at) => (pattern.test(each) ? at + 1 : [])).slice(0, 5);
  throw new UserError(
    elsewhere.length > 0
      ? `"${symbol}" is not on line ${line}. Try line ${elsewhere.join(' or ')}.`
      : `"${symbol}" is not in this file.`,
  );
}

function outline(symbols: (DocumentSymbol | SymbolInformation)[], indent = ''): string[] {
  const lineOf = (symbol: DocumentSymbol | SymbolInformation): number =>
    ('location' in symbol ? symbol.location : symbol).range.start.line + 1;
  return symbols
    .toSorted((a, b) => lineOf(a) - lineOf(b))
    .flatMap((symbol) => {
      const kind = SYMBOL_KINDS[symbol.kind - 1] ?? 'symbol';
      const children = 'children' in symbol && !OPAQUE_KINDS.includes(kind) ? (symbol.children ?? []) : [];
      return [`${indent}${lineOf(symbol)}: ${kind} ${symbol.name}`, ...outline(children, `${indent}  `)];
    });
}

/** Quotes a place's line only where the model could read that file without asking. */
async function describePlaces(root: string, places: Location[]): Promise<string[]> {
  const sorted = places.toSorted(
    (a, b) => a.uri.localeCompare(b.uri) || a.range.start.line - b.range.start.line,
  );
  const files = new Map<string, string[] | undefined>();
  const lines: string[] = [];
  for (const { uri, range } of sorted.slice(0, MAX_PLACES)) {
    const path = uri.startsWith('file:') ? resolvePath(root, fileURLToPath(uri)) : undefined;
    if (path && !files.has(uri) && isInside(root, path) && !isSecret(path))
      files.set(uri, (await checkableText(await readWhole(path).catch(() => null)))?.split('\n'));
    const code = oneLine(files.get(uri)?.[range.start.line] ?? '', 200);
    lines.push(`${path ? displayPath(root, path) : uri}:${range.start.line + 1}${code && `: ${code}`}`);
  }
  return places.length > MAX_PLACES ? [...lines, `… and ${places.length - MAX_PLACES} more.`] : lines;
}

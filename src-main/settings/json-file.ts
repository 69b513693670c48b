import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { findNodeAtLocation, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import type * as z from 'zod';
import { hasCode, messageOf, UserError } from '../core/errors.ts';

const MAX_FILE_MB = 16;

/** A file that Cass will neither use nor overwrite until the user has fixed it. */
export class BrokenFileError extends UserError {
  constructor(
    readonly path: string,
    readonly line: number | undefined,
    readonly reason: string,
  ) {
    super(
      `${path}${line ? `, line ${line}` : ''}: ${reason}. Fix the file, or move it away to start afresh.`,
    );
  }
}

/** Undefined when the file is missing or blank. A schema given as a function is built only if the file exists. */
export function readJsonFile<Value>(
  path: string,
  schema: z.ZodType<Value> | (() => z.ZodType<Value>),
): Value | undefined {
  const text = readTextFile(path);
  if (!text?.trim()) return undefined;
  const result = (typeof schema === 'function' ? schema() : schema).safeParse(parseJson(path, text));
  if (result.success) return result.data;
  const [{ path: keys, message }] = result.error.issues as [z.core.$ZodIssue];
  const name = keys.findLast((key) => typeof key === 'string');
  const reason = name === undefined ? message : `"${name}" is not valid (${message})`;
  throw new BrokenFileError(path, lineOf(text, keys), reason);
}

/** Replaces the file in one step. It keeps its mode, unless one is given. */
export function writeJsonFile(path: string, value: unknown, mode?: number): void {
  writeTextFile(path, `${JSON.stringify(value, null, 2)}\n`, mode);
}

export function writeTextFile(path: string, text: string, mode?: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, text, { mode });
  } catch (error) {
    throw new UserError(
      `Could not save ${path}: ${messageOf(error)}. Check the folder's permissions and space.`,
    );
  }
}

/** Reads a small UTF-8 file, or gives undefined when it is missing. */
export function readTextFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MB} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    const undecodable = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA');
    throw new BrokenFileError(path, undefined, undecodable ? 'it is not saved as UTF-8' : messageOf(error));
  }
}

/** Never passes on the message of `JSON.parse`, which quotes the text and so could show a key. */
function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    if (!first) throw new BrokenFileError(path, undefined, 'this is not valid JSON');
    const cause = printParseErrorCode(first.error).replaceAll(/\B(?=[A-Z])/g, ' ');
    throw new BrokenFileError(
      path,
      lineAt(text, first.offset),
      `this is not valid JSON (${cause.toLowerCase()})`,
    );
  }
}

/** The line of the value at `keys`, or of the nearest thing around it if it is missing. */
function lineOf(text: string, keys: PropertyKey[]): number {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, keys as (string | number)[]);
  return node || keys.length === 0 ? lineAt(text, node?.offset ?? 0) : lineOf(text, keys.slice(0, -1));
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

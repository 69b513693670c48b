import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import type { Chat } from '../../chats/chat.ts';
import { resolvePath } from '../../workspace/paths.ts';
import { concernAbout, type Concern } from '../places.ts';
import { patternAllows, suggestPattern } from './patterns.ts';
import type { Script } from './script.ts';
import type { Word } from './words.ts';
import { withoutHarmlessWrappers } from './wrappers.ts';

const MAX_PATHS_CHECKED = 500;
const MAX_FOLDERS = 16;
const MAX_PATH_LENGTH = 1024;
const STREAMS = ['/dev/null', '/dev/stdout', '/dev/stderr'];
const TOO_DYNAMIC = 'Part of it is only known when it runs, so no rule can cover it.';
const PLACES: Record<Concern, string> = {
  docs: "in Cass's bundled docs",
  outside: 'outside the project',
  protected: 'a protected file',
  secret: 'a secret file',
};

/** Why rules do not cover a line, and the patterns that would if they were added. */
export interface Gap {
  reason: string;
  patterns: string[];
}

/** Undefined when `allowed` covers every part of the line. */
export function gapInRules(chat: Chat, script: Script, allowed: string[][]): Gap | undefined {
  const never = (reason: string): Gap => ({ reason, patterns: [] });
  if (!script.understood) return never('Cass cannot tell for sure what it runs, so no rule can cover it.');
  const targets = script.redirects.map(({ target }) => target);
  const commands = script.commands.map(withoutHarmlessWrappers).map(withoutExitStatus);
  if (!script.simple || [...commands.flat(), ...targets].some(({ kind }) => kind === 'dynamic'))
    return never(TOO_DYNAMIC);

  const paths = new PathCheck(chat);
  const patterns = new Set<string>();
  for (const words of commands) {
    const texts = words.map(({ text }) => text);
    if (words[0]?.kind !== 'literal') return never(TOO_DYNAMIC);
    const pattern = allowed
      .filter((rule) => patternAllows(rule, texts))
      .sort((a, b) => b.length - a.length)[0];
    const objection =
      texts[0] === 'cd'
        ? paths.enter(words.slice(1))
        : paths.objectTo(withoutNamePatterns(words, pattern?.length ?? 1));
    if (objection) return never(objection);
    if (!pattern && (texts[0] !== 'cd' || script.commands.length === 1)) patterns.add(suggestPattern(texts));
  }
  const objection = paths.objectTo(targets);
  if (objection) return never(objection);
  const written = script.redirects.find(({ target, writes }) => writes && !STREAMS.includes(target.text));
  if (written) return never(`It writes to ${written.target.text} without a diff to review.`);
  return patterns.size > 0 ? { reason: 'No rule allows it yet.', patterns: [...patterns] } : undefined;
}

/** `echo "exit: $?"` can only print a number. */
function withoutExitStatus(words: Word[]): Word[] {
  return words[0]?.text === 'echo' ? words.filter(({ text }) => !/^[\w :=-]*\$\?$/.test(text)) : words;
}

/** The words from `start` on, but for those that a search only compares names with, as in `--exclude-dir=.git`. */
function withoutNamePatterns(words: Word[], start: number): Word[] {
  const program = words[0]?.text;
  return words.filter(({ text, kind }, index) => {
    const isPattern =
      (program === 'find' && /^-i?(?:name|path)$/.test(words[index - 1]?.text ?? '')) ||
      (program === 'grep' && /^--exclude(?:-dir)?=/.test(text));
    return index >= start && !(isPattern && kind === 'literal');
  });
}

/** A rule for a program is no leave to use it on secret, protected or outside files. */
class PathCheck {
  /** A `cd` may fail or sit in a subshell, so every folder visited so far may be the current one. */
  readonly #folders: Set<string>;
  #budget = MAX_PATHS_CHECKED;

  constructor(private readonly chat: Chat) {
    this.#folders = new Set([chat.project.root]);
  }

  enter(args: Word[]): string | undefined {
    const [folder] = args;
    if (args.length !== 1 || folder?.kind !== 'literal' || /^(-|$)/.test(folder.text)) return TOO_DYNAMIC;
    const objection = this.#folders.size > MAX_FOLDERS ? TOO_DYNAMIC : this.objectTo(args);
    if (objection) return objection;
    for (const from of Array.from(this.#folders)) this.#folders.add(resolvePath(from, folder.text));
    return undefined;
  }

  objectTo(words: Word[]): string | undefined {
    for (const folder of this.#folders) {
      for (const word of words) {
        const candidates = word.kind === 'glob' ? expand(folder, word.text) : pathsIn(word.text);
        if (!candidates || (this.#budget -= candidates.length) < 0) return TOO_DYNAMIC;
        const objection = candidates.map((path) => this.#objectToPath(folder, path)).find(Boolean);
        if (objection) return objection;
      }
    }
    return undefined;
  }

  #objectToPath(folder: string, path: string): string | undefined {
    if (STREAMS.includes(path)) return undefined;
    const real = resolvePath(folder, path);
    const concern = concernAbout(this.chat, folder === this.chat.project.root ? path : real, 'write');
    // Search patterns and messages often look like paths, as `/api/` and `process.env` do.
    const parent = dirname(real);
    const couldBeMade =
      concern === 'secret'
        ? basename(real).startsWith('.')
        : parent !== dirname(parent) && existsSync(parent);
    if (!concern || !(concern === 'protected' || existsSync(real) || couldBeMade || path.startsWith('..')))
      return undefined;
    return `It names ${real}, which is ${PLACES[concern]}.`;
  }
}

/** The word itself, and the value in `--out=path`, `-opath`, `HEAD:path` or `@path`. */
function pathsIn(word: string): string[] {
  const values = [word, word.split(/[=:@]/).at(-1) ?? '', /^-\w([./~].*)/s.exec(word)?.[1] ?? ''];
  return [...new Set(values)].filter(
    (value) => value !== '' && value.length <= MAX_PATH_LENGTH && !value.includes('\0'),
  );
}

/** Undefined when the matches cannot be listed cheaply, or one would pass for an option. */
function expand(from: string, glob: string): string[] | undefined {
  const [folder, name] = [dirname(glob), basename(glob)];
  if (/[*?]/.test(folder) || /^\.[*?]|[!{}]/.test(name)) return undefined;
  const matches = picomatch(name, { nocase: true });
  try {
    const found = readdirSync(resolvePath(from, folder)).filter((entry) => matches(entry));
    return found.some((entry) => entry.startsWith('-'))
      ? undefined
      : [folder, ...found.map((entry) => join(folder, entry))];
  } catch {
    return [folder];
  }
}

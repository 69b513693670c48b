import { UserError } from '../../core/errors.ts';
import { unquoteGitPath } from '../git.ts';
import { withLineFeeds } from '../lines.ts';

export interface PatchHunk {
  /** The first old line, counted from 1, as the header claims. */
  line?: number;
  /** A line that comes before the hunk, from a header that has no numbers. */
  anchor?: string;
  atEnd?: boolean;
  /** Each line with its mark: a space, `-` or `+`. */
  body: string[];
  /** The marks of the lines that were said to have no line ending. */
  unended: string;
}

/** `from` is null for a new file, and `to` for a deleted one. */
export interface FilePatch {
  from: string | null;
  to: string | null;
  hunks: PatchHunk[];
  setsMode?: boolean;
}

const FORMAT = 'Start each file with "--- a/PATH" and "+++ b/PATH", and each hunk with an "@@" line.';
const NUMBERED = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))? *@@/;
const ENVELOPE = /^\*\*\* (Add|Update|Delete) File: (.+)/;

/**
 * Reads a unified diff, and the `*** Begin Patch` form that some models are trained on. A hunk's lines decide
 * its length, since models count badly.
 */
export function parsePatch(patch: string): FilePatch[] {
  return new PatchParser(withLineFeeds(patch.replace(/^\uFEFF/, '')).split('\n')).parse();
}

class PatchParser {
  readonly #files: FilePatch[] = [];
  #hunk?: PatchHunk;
  /** The old and new lines that the hunk's header still promises. */
  #owed = { old: 0, new: 0 };
  /** Empty lines are context only if more of the hunk follows. */
  #blanks = 0;
  /** A `diff --git` line has opened a file whose `---` line is still to come. */
  #announced = false;
  #at = 0;

  constructor(private readonly lines: string[]) {}

  parse(): FilePatch[] {
    for (; this.#at < this.lines.length; this.#at++) {
      const line = this.lines[this.#at] ?? '';
      if (this.#atFileHeader()) this.#readFileHeader();
      else if (line.startsWith('@@')) this.#openHunk(line);
      else if (this.#hunk && /^(?:[ +\\-]|$)/.test(line) && !this.#atSignature())
        this.#addLine(this.#hunk, line);
      else this.#readOther(line);
    }
    if (this.#files.length === 0) throw new UserError(`The patch names no file. ${FORMAT}`);
    for (const file of this.#files) {
      file.hunks = file.hunks.filter(({ body }) => body.some((line) => !line.startsWith(' ')));
      if (file.from === file.to && file.hunks.length === 0)
        throw new UserError(
          `The patch changes no line of ${file.to}. Mark old lines with "-" and new lines with "+".`,
        );
    }
    return this.#files;
  }

  /** Removing `-- a` and adding `++ b` looks like a file header, unless the hunk's counts expect those lines. */
  #atFileHeader(): boolean {
    const [first, second, third = ''] = this.lines.slice(this.#at, this.#at + 3);
    if (!first?.startsWith('--- ') || !second?.startsWith('+++ ')) return false;
    if (!this.#hunk || /^--- (?:"?a\/|\/dev\/null)/.test(first) || second.startsWith('+++ /dev/null'))
      return true;
    return third.startsWith('@@') && !(this.#owed.old === 1 && this.#owed.new === 1);
  }

  /** `git format-patch` ends with "-- " and a version. */
  #atSignature(): boolean {
    return this.lines[this.#at] === '-- ' && /^\d+\.\d+/.test(this.lines[this.#at + 1] ?? '');
  }

  #readFileHeader(): void {
    const [from = null, to = null] = [this.lines[this.#at], this.lines[++this.#at]].map((line = '') => {
      const name = unquoteGitPath(line.slice(4).split('\t')[0]?.trim() ?? '');
      return name === '/dev/null' ? null : name;
    });
    if (from === '' || to === '' || (from === null && to === null)) throw this.#error('names no file');
    const prefixed = (from?.startsWith('a/') ?? true) && (to?.startsWith('b/') ?? true);
    // `diff -u old.bak new` compares two names for one file.
    const names = prefixed
      ? { from: from && from.slice(2), to: to && to.slice(2) }
      : { from: from && (to ?? from), to };
    // A rename or an empty file is whole without these lines, which may then belong to the next file.
    const last = this.#announced ? this.#files.at(-1) : undefined;
    const continues = last && (last.from === last.to || (last.to ?? last.from) === (names.to ?? names.from));
    const announced = continues ? this.#files.pop() : undefined;
    this.#openFile({ ...announced, ...names, hunks: [] });
  }

  #openFile(file: FilePatch): void {
    this.#files.push(file);
    this.#hunk = undefined;
    this.#announced = false;
  }

  #openHunk(header: string): void {
    const file = this.#files.at(-1);
    if (!file) throw this.#error('starts a hunk before any file is named');
    const [numbered, line, old = '1', fresh = '1'] = NUMBERED.exec(header) ?? [];
    const anchor = header.replaceAll(/^@+|@@$/g, '').trim();
    const place = numbered ? { line: Number(line) } : { anchor: /\p{L}/u.test(anchor) ? anchor : undefined };
    this.#hunk = { ...place, body: [], unended: '' };
    this.#owed = numbered ? { old: Number(old), new: Number(fresh) } : { old: 0, new: 0 };
    this.#blanks = 0;
    this.#announced = false;
    file.hunks.push(this.#hunk);
  }

  #addLine(hunk: PatchHunk, line: string): void {
    if (line === '') this.#blanks++;
    else if (line.startsWith('\\')) hunk.unended += hunk.body.at(-1)?.charAt(0) ?? '';
    else {
      for (const each of [...Array<string>(this.#blanks).fill(' '), line]) {
        hunk.body.push(each);
        if (!each.startsWith('+')) this.#owed.old--;
        if (!each.startsWith('-')) this.#owed.new--;
      }
      this.#blanks = 0;
    }
  }

  #readOther(line: string): void {
    const file = this.#files.at(-1);
    const [, action, path = ''] = ENVELOPE.exec(line) ?? [];
    if (action) {
      const name = path.trim();
      this.#openFile({
        from: action === 'Add' ? null : name,
        to: action === 'Delete' ? null : name,
        hunks: [],
      });
      this.#openHunk('@@');
    } else if (file && line.startsWith('*** Move to: ')) file.to = line.slice(13).trim();
    else if (this.#hunk && line.startsWith('*** End of File')) this.#hunk.atEnd = true;
    else if (line.startsWith('diff --git ')) {
      const name = gitDiffPath(line);
      this.#openFile({ from: name, to: name, hunks: [] });
      this.#announced = true;
    } else if (/^(?:GIT binary patch|Binary files |copy from |new file mode 1[26]0000)/.test(line))
      throw this.#error('is about a binary file, a copy or a link, which needs a command');
    else if (file && this.#announced && !/^[+-]/.test(line)) readGitHeader(file, line);
    else if (this.#hunk && !this.#atSignature() && this.#interruptsHunk(line))
      throw this.#error('has no mark. Start each line of a hunk with a space, "-" or "+"');
    else if (file && /^[+-]/.test(line) && !this.#atSignature())
      throw this.#error(`is outside any hunk. ${FORMAT}`);
    else this.#hunk = undefined;
  }

  /** Skipping such a line would drop part of a change without a word. */
  #interruptsHunk(line: string): boolean {
    if (/^(?:```|\*\*\* |={10,}$|diff |Index: |Only in )/.test(line)) return false;
    return this.#owed.old > 0 || this.#owed.new > 0 || /^[ +-]/.test(this.lines[this.#at + 1] ?? '');
  }

  #error(fault: string): UserError {
    const line = JSON.stringify(this.lines[this.#at]?.slice(0, 80));
    return new UserError(`Line ${this.#at + 1} of the patch, ${line}, ${fault.replace(/\.$/, '')}.`);
  }
}

/** The path in `diff --git a/PATH b/PATH`. It may hold spaces, so only its repetition shows where it ends. */
export function gitDiffPath(line: string): string {
  const names = line.slice('diff --git '.length);
  return unquoteGitPath(names.slice(0, Math.floor(names.length / 2))).replace(/^a\//, '');
}

function readGitHeader(file: FilePatch, line: string): void {
  if (line.startsWith('new file mode')) file.from = null;
  if (line.startsWith('deleted file mode')) file.to = null;
  if (line.startsWith('rename from ')) file.from = unquoteGitPath(line.slice(12));
  if (line.startsWith('rename to ')) file.to = unquoteGitPath(line.slice(10));
  if (/^new (?:mode|file mode 100755)/.test(line)) file.setsMode = true;
}

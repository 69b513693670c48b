import { createStore } from 'zustand/vanilla';
import type { Problem } from '#shared/contract/diagnostics.ts';
import {
  countLines,
  describes,
  linesIn,
  locate,
  sizeOf,
  withHunk,
  type DroppedHunk,
  type Hunk,
  type LineSpan,
} from './hunks.ts';
import { createDiffEditor, createModel, editor, MarkerSeverity, Range, type IDisposable } from './monaco.ts';

/** The inline view draws all removed lines at once. Past this many, only side by side stays quick. */
const INLINE_REMOVED_LIMIT = 800;

/** Wrapping measures every line at each resize, so longer texts scroll sideways instead. In characters. */
const WRAP_LIMIT = 300_000;

export interface DiffTexts {
  path: string;
  /** Null where the file does not exist. */
  before: string | null;
  after: string | null;
}

/** Lines `first` to `last` of the new text were replaced, and what follows them moved by `shift`. */
export interface LineShift {
  first: number;
  last: number;
  shift: number;
}

interface SessionState {
  /** Undefined until the first diff arrives. */
  hunks?: Hunk[];
  /** The cursor's line in the new text. */
  line: number;
}

/** One file in the diff editor. It owns the editor and its models, and speaks in lines and hunks. */
export class DiffSession {
  readonly state = createStore<SessionState>(() => ({ line: 1 }));
  readonly view: editor.ICodeEditor;
  readonly #diff: editor.IStandaloneDiffEditor;
  readonly #path: string;
  /** Stands in for a carriage return within a line, which Monaco would turn into a line break. */
  readonly #carriageReturn: string;
  readonly #before: editor.ITextModel;
  readonly #after: editor.ITextModel;
  readonly #owned: IDisposable[];
  #onCommentRequest?: (line: number) => void;

  constructor(container: HTMLElement, { path, before, after }: DiffTexts) {
    const diff = createDiffEditor(container, (before?.length ?? 0) + (after?.length ?? 0) < WRAP_LIMIT);
    this.#diff = diff;
    this.#path = path;
    this.#carriageReturn = [before, after].some((text) => text?.includes('␍')) ? '\uFDD0' : '␍';
    this.view = diff.getModifiedEditor();
    this.#before = createModel(this.#shown(before), path);
    this.#after = createModel(this.#shown(after), path);
    const model = diff.createViewModel({ original: this.#before, modified: this.#after });
    const oneSided = before === null || after === null;
    const layOut = (removed: number): void =>
      this.#configure({
        renderSideBySide: !oneSided || removed > INLINE_REMOVED_LIMIT,
        useInlineViewWhenSpaceIsLimited: removed <= INLINE_REMOVED_LIMIT,
      });

    layOut(this.#before.getLineCount());
    diff.setModel(model);
    this.#owned = [
      diff.onDidUpdateDiff(() => {
        const hunks = diff.getLineChanges()?.map(toHunk);
        if (!hunks || !this.#isCurrent(hunks)) return;
        const isFirst = !this.state.getState().hunks;
        layOut(countLines(hunks).removed);
        this.state.setState({ hunks });
        if (isFirst && hunks[0]) this.goTo(hunks[0].after.start);
      }),
      this.view.onDidChangeCursorPosition(({ position }) =>
        this.state.setState({ line: position.lineNumber }),
      ),
      this.view.onMouseUp(({ target }) => {
        const { GUTTER_LINE_NUMBERS, GUTTER_LINE_DECORATIONS } = editor.MouseTargetType;
        if (target.type === GUTTER_LINE_NUMBERS || target.type === GUTTER_LINE_DECORATIONS)
          this.requestComment(target.position.lineNumber);
      }),
      { dispose: () => diff.setModel(null) },
      diff,
      model,
      this.#before,
      this.#after,
    ];
  }

  get text(): string {
    return this.#after.getValue(undefined, true).replaceAll(this.#carriageReturn, '\r');
  }

  get lineCount(): number {
    return this.#after.getLineCount();
  }

  get lines(): string[] {
    return this.#after.getLinesContent();
  }

  lineText(line: number): string {
    return this.#after.getLineContent(Math.min(line, this.lineCount));
  }

  onEdit(listener: (shifts: LineShift[]) => void): () => void {
    const listening = this.#after.onDidChangeContent(({ changes }) => listener(changes.map(toShift)));
    return () => listening.dispose();
  }

  requestComment(line: number): void {
    this.#onCommentRequest?.(Math.min(line, this.lineCount));
  }

  onCommentRequest(listener: (line: number) => void): () => void {
    this.#onCommentRequest = listener;
    return () => (this.#onCommentRequest = undefined);
  }

  setEditable(editable: boolean): void {
    this.#configure({ readOnly: !editable });
  }

  goTo(line: number): void {
    this.view.setPosition({ lineNumber: Math.min(line, this.lineCount), column: 1 });
    this.reveal(line);
    this.state.setState({ line });
  }

  /** Scrolls by the line above, so that the removed lines between the two come into view. */
  reveal(line: number): void {
    const top = line > 1 ? this.view.getTopForLineNumber(Math.min(line - 1, this.lineCount)) : 0;
    const offset = top - this.view.getScrollTop();
    const { height } = this.view.getLayoutInfo();
    if (offset < 0 || offset > height / 2)
      this.view.setScrollTop(top - height / 5, editor.ScrollType.Immediate);
  }

  /** Puts the old lines back. Does nothing while the diff is catching up with typing. */
  drop(hunk: Hunk): DroppedHunk | undefined {
    const { hunks } = this.state.getState();
    if (!hunks?.includes(hunk) || !this.#isCurrent(hunks)) return undefined;
    const lines = linesIn(this.#after.getLinesContent(), hunk.after);
    this.replace(hunk.after, linesIn(this.#before.getLinesContent(), hunk.before));
    this.state.setState({ hunks: withHunk(hunks, hunk, sizeOf(hunk.before), false) });
    return { before: hunk.before, lines };
  }

  bringBack({ before, lines }: DroppedHunk): void {
    const { hunks } = this.state.getState();
    const after = hunks && this.#isCurrent(hunks) && locate(hunks, before);
    if (!after) return;
    this.replace(after, lines);
    this.state.setState({ hunks: withHunk(hunks, { before, after }, lines.length, true) });
  }

  /** Replaces whole lines, as one step of the editor's undo. */
  replace(span: LineSpan, lines: string[]): void {
    const count = this.lineCount;
    const endOf = (line: number): number => this.#after.getLineMaxColumn(line);
    // The last line has no break of its own, so an edit that reaches it takes the break before it.
    const edit =
      span.end <= count
        ? { range: new Range(span.start, 1, span.end, 1), text: [...lines, ''].join('\n') }
        : span.start > 1
          ? {
              range: new Range(span.start - 1, endOf(span.start - 1), count, endOf(count)),
              text: ['', ...lines].join('\n'),
            }
          : { range: this.#after.getFullModelRange(), text: lines.join('\n') };
    this.#after.pushStackElement();
    this.#after.pushEditOperations(null, [edit], () => null);
    this.#after.pushStackElement();
  }

  showProblems(problems: Problem[]): void {
    editor.setModelMarkers(
      this.#after,
      'proposal',
      problems.map(({ line, column, endLine, endColumn, severity, message }) => ({
        startLineNumber: line,
        startColumn: column,
        endLineNumber: endLine,
        endColumn,
        message,
        severity: severity === 'error' ? MarkerSeverity.Error : MarkerSeverity.Warning,
      })),
    );
  }

  dispose(): void {
    for (const owned of this.#owned) owned.dispose();
  }

  /** Monaco forgets the names of its text boxes at every update that does not repeat them. */
  #configure(options: editor.IDiffEditorOptions): void {
    const names = { originalAriaLabel: `${this.#path} before`, modifiedAriaLabel: `${this.#path} after` };
    this.#diff.updateOptions({ ...options, ...names });
  }

  #shown(text: string | null): string {
    return text?.replaceAll(/\r(?!\n)/g, this.#carriageReturn) ?? '';
  }

  #isCurrent(hunks: Hunk[]): boolean {
    return describes(hunks, this.#before.getLinesContent(), this.#after.getLinesContent());
  }
}

/** Monaco marks an empty side with an end of 0, and then starts it at the line above. */
function toSpan(first: number, last: number): LineSpan {
  return last === 0 ? { start: first + 1, end: first + 1 } : { start: first, end: last + 1 };
}

function toHunk(change: editor.ILineChange): Hunk {
  return {
    before: toSpan(change.originalStartLineNumber, change.originalEndLineNumber),
    after: toSpan(change.modifiedStartLineNumber, change.modifiedEndLineNumber),
  };
}

function toShift({ range, text }: editor.IModelContentChange): LineShift {
  return {
    first: range.startLineNumber,
    // An edit that ends at the start of a line only pushes that line along.
    last: range.endLineNumber - (range.endColumn === 1 ? 1 : 0),
    shift: text.split('\n').length - 1 - (range.endLineNumber - range.startLineNumber),
  };
}

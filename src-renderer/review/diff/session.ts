import { createStore } from 'zustand/vanilla';
import type { Problem } from '#shared/contract/diagnostics.ts';
import { mountDiff, mountWhole, type MountedEditor } from './editors.ts';
import {
  describes,
  linesIn,
  locate,
  sizeOf,
  withHunk,
  type DroppedHunk,
  type Hunk,
  type LineSpan,
} from './hunks.ts';
import { createModel, editor, MarkerSeverity, Range } from './monaco.ts';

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
  readonly #mounted: MountedEditor;
  /** Stands in for a carriage return within a line, which Monaco would turn into a line break. */
  readonly #carriageReturn: string;
  readonly #before: editor.ITextModel;
  readonly #after: editor.ITextModel;
  #onCommentRequest?: (line: number) => void;

  constructor(container: HTMLElement, { path, before, after }: DiffTexts) {
    this.#carriageReturn = [before, after].some((text) => text?.includes('␍')) ? '\uFDD0' : '␍';
    const compared = before !== null && after !== null;
    this.#before = createModel(this.#shown(compared ? before : ''), path);
    this.#after = createModel(this.#shown(after ?? before), path);

    const mounting = { container, path, model: this.#after };
    this.#mounted = compared
      ? mountDiff({ ...mounting, onHunks: (hunks) => this.#takeDiff(hunks) }, this.#before)
      : mountWhole(
          { ...mounting, onHunks: (hunks) => this.state.setState({ hunks }) },
          after === null ? 'remove' : 'insert',
        );
    this.view = this.#mounted.view;
    this.view.onDidChangeCursorPosition(({ position }) => this.state.setState({ line: position.lineNumber }));
    this.view.onMouseUp(({ target }) => {
      const { GUTTER_LINE_NUMBERS, GUTTER_LINE_DECORATIONS } = editor.MouseTargetType;
      if (target.type === GUTTER_LINE_NUMBERS || target.type === GUTTER_LINE_DECORATIONS)
        this.requestComment(target.position.lineNumber);
    });
  }

  get text(): string {
    return this.#after.getValue(undefined, true).replaceAll(this.#carriageReturn, '\r');
  }

  get #lineCount(): number {
    return this.#after.getLineCount();
  }

  get lines(): string[] {
    return this.#after.getLinesContent();
  }

  lineText(line: number): string {
    return this.#after.getLineContent(Math.min(line, this.#lineCount));
  }

  onEdit(listener: (shifts: LineShift[]) => void): () => void {
    const listening = this.#after.onDidChangeContent(({ changes }) => listener(changes.map(toShift)));
    return () => listening.dispose();
  }

  requestComment(line: number): void {
    this.#onCommentRequest?.(Math.min(line, this.#lineCount));
  }

  onCommentRequest(listener: (line: number) => void): () => void {
    this.#onCommentRequest = listener;
    return () => (this.#onCommentRequest = undefined);
  }

  setEditable(editable: boolean): void {
    this.#mounted.setEditable(editable);
  }

  toggleFolding(): void {
    this.#mounted.toggleFolding?.();
  }

  scrollBy(pixels: number): void {
    this.view.setScrollTop(this.view.getScrollTop() + pixels);
  }

  goTo(line: number): void {
    this.view.setPosition({ lineNumber: Math.min(line, this.#lineCount), column: 1 });
    this.reveal(line);
    this.state.setState({ line });
  }

  /** Scrolls by the line above, so that the removed lines between the two come into view. */
  reveal(line: number): void {
    const top = line > 1 ? this.view.getTopForLineNumber(Math.min(line - 1, this.#lineCount)) : 0;
    const offset = top - this.view.getScrollTop();
    const { height } = this.view.getLayoutInfo();
    if (offset < 0 || offset > height * 0.7)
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
    const count = this.#lineCount;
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
    for (const owned of [this.#mounted, this.#before, this.#after]) owned.dispose();
  }

  #takeDiff(hunks: Hunk[]): void {
    if (!this.#isCurrent(hunks)) return;
    const isFirst = !this.state.getState().hunks;
    this.state.setState({ hunks });
    if (isFirst && hunks[0]) this.goTo(hunks[0].after.start);
  }

  #shown(text: string | null): string {
    return text?.replaceAll(/\r(?!\n)/g, this.#carriageReturn) ?? '';
  }

  #isCurrent(hunks: Hunk[]): boolean {
    return describes(hunks, this.#before.getLinesContent(), this.#after.getLinesContent());
  }
}

function toShift({ range, text }: editor.IModelContentChange): LineShift {
  return {
    first: range.startLineNumber,
    // An edit that ends at the start of a line only pushes that line along.
    last: range.endLineNumber - (range.endColumn === 1 ? 1 : 0),
    shift: text.split('\n').length - 1 - (range.endLineNumber - range.startLineNumber),
  };
}

import { countLines, type Hunk, type LineSpan } from './hunks.ts';
import { editor } from './monaco.ts';

/** The inline view draws all removed lines at once. Past this many, only side by side stays quick. */
const INLINE_REMOVED_LIMIT = 800;
/** Each fold and each inline hunk is a widget, made again at every edit. Past this many hunks there are none. */
const WIDGET_LIMIT = 100;
/** Wrapping measures every line at each resize, so longer texts scroll sideways instead. In characters. */
const WRAP_LIMIT = 150_000;
/** After this the worker gives up, and the whole file counts as one change. */
const DIFF_TIME_LIMIT_MS = 1500;

export interface MountedEditor {
  /** The side that the user reads, edits and comments on. */
  view: editor.ICodeEditor;
  setEditable(editable: boolean): void;
  toggleFolding?(): void;
  dispose(): void;
}

interface Mounting {
  container: HTMLElement;
  path: string;
  model: editor.ITextModel;
  onHunks: (hunks: Hunk[]) => void;
}

function sharedOptions({ container, model }: Mounting): editor.IEditorOptions {
  return {
    automaticLayout: true,
    fontFamily: getComputedStyle(container).fontFamily,
    // In the text Tab indents, so Tab must not lead into it. E does.
    tabIndex: -1,
    fontSize: 12,
    lineHeight: 20,
    wordWrap: model.getValueLength() < WRAP_LIMIT ? 'on' : 'off',
    wrappingIndent: 'indent',
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 22,
    selectOnLineNumbers: false,
    glyphMargin: false,
    folding: false,
    minimap: { enabled: false },
    guides: { indentation: false },
    scrollBeyondLastLine: false,
    scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
    padding: { bottom: 24 },
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    renderLineHighlightOnlyWhenFocus: true,
    renderValidationDecorations: 'on',
    renderFinalNewline: 'on',
    fixedOverflowWidgets: true,
    unusualLineTerminators: 'off',
    unicodeHighlight: { ambiguousCharacters: false, nonBasicASCII: false },
  };
}

export function mountDiff(mounting: Mounting, original: editor.ITextModel): MountedEditor {
  const { container, path, model, onHunks } = mounting;
  // Until the diff says how much has changed, assume the worst.
  let size = { removed: original.getLineCount(), hunks: original.getLineCount() / 8 };
  let unfolded = false;
  const layout = (): editor.IDiffEditorOptions => ({
    useInlineViewWhenSpaceIsLimited: size.removed <= INLINE_REMOVED_LIMIT && size.hunks <= WIDGET_LIMIT,
    hideUnchangedRegions: {
      enabled: !unfolded && size.hunks <= WIDGET_LIMIT,
      contextLineCount: 3,
      minimumLineCount: 4,
      revealLineCount: 20,
    },
  });
  const diff = editor.createDiffEditor(container, {
    ...sharedOptions(mounting),
    ...layout(),
    ignoreTrimWhitespace: false,
    maxComputationTime: DIFF_TIME_LIMIT_MS,
    renderOverviewRuler: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderSideBySideInlineBreakpoint: 860,
  });
  // Monaco stops the old side from wrapping when inline, and does not start it again when side by side.
  const oldSide = diff.getOriginalEditor();
  oldSide.onDidChangeConfiguration(() => {
    const { wordWrapOverride1, wordWrapOverride2 } = oldSide.getRawOptions();
    if (wordWrapOverride1 !== wordWrapOverride2)
      oldSide.updateOptions({ wordWrapOverride2: wordWrapOverride1 });
  });
  keepNamed(oldSide, `${path} before`);
  keepNamed(diff.getModifiedEditor(), `${path} after`);
  const comparison = diff.createViewModel({ original, modified: model });
  diff.setModel(comparison);
  const listening = diff.onDidUpdateDiff(() => {
    const hunks = diff.getLineChanges()?.map(toHunk);
    if (!hunks) return;
    const previous = JSON.stringify(layout());
    size = { removed: countLines(hunks).removed, hunks: hunks.length };
    if (JSON.stringify(layout()) !== previous) diff.updateOptions(layout());
    onHunks(hunks);
  });
  return {
    view: diff.getModifiedEditor(),
    setEditable: (editable) => diff.updateOptions({ readOnly: !editable }),
    toggleFolding() {
      unfolded = !unfolded;
      diff.updateOptions(layout());
    },
    dispose() {
      listening.dispose();
      diff.setModel(null);
      diff.dispose();
      comparison.dispose();
    },
  };
}

/** Monaco clears the names of a diff's text boxes whenever its options or its layout change. */
function keepNamed(side: editor.ICodeEditor, ariaLabel: string): void {
  const name = (): void => {
    if (side.getRawOptions().ariaLabel !== ariaLabel) side.updateOptions({ ariaLabel });
  };
  side.onDidChangeConfiguration(name);
  name();
}

/** A file that is created or deleted has nothing to be compared with, so all of it is tinted. */
export function mountWhole(mounting: Mounting, change: 'insert' | 'remove'): MountedEditor {
  const { container, path, model, onHunks } = mounting;
  const view = editor.create(container, {
    ...sharedOptions(mounting),
    model,
    ariaLabel: path,
  });
  const tint = view.createDecorationsCollection();
  const name = change === 'insert' ? 'insert' : 'delete';
  const options = {
    isWholeLine: true,
    className: `line-${name}`,
    marginClassName: `gutter-${name}`,
    linesDecorationsClassName: `${name}-sign codicon codicon-diff-${change}`,
  };
  const update = (): void => {
    const count = model.getLineCount();
    const last = Math.max(1, model.getLineLength(count) > 0 ? count : count - 1);
    tint.set([{ range: model.getFullModelRange().setEndPosition(last, 1), options }]);
    const [none, all] = [toSpan(0, 0), toSpan(1, last)];
    onHunks([change === 'insert' ? { before: none, after: all } : { before: all, after: none }]);
  };
  view.onDidChangeModelContent(update);
  update();
  return {
    view,
    setEditable: (editable) => view.updateOptions({ readOnly: !editable }),
    dispose: () => view.dispose(),
  };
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

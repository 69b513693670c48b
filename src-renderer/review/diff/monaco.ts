// 3 MB, so it loads on first use: outside `diff-editor.tsx`, import only types from `session.ts`.
import { editor, languages } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/unicodeHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/register.all';

export { editor, MarkerSeverity, Range, type IDisposable } from 'monaco-editor/editor';

globalThis.MonacoEnvironment = { getWorker: () => new EditorWorker() };

function languageOf(path: string): string | undefined {
  const name = path.toLowerCase().split(/[/\\]/).at(-1) ?? '';
  // Monaco's own JSON support is a language server of its own, and JavaScript's colours fit.
  if (/\.json[c5l]?$/.test(name)) return 'javascript';
  return languages
    .getLanguages()
    .find(
      ({ filenames, extensions }) =>
        filenames?.some((known) => known.toLowerCase() === name) ||
        extensions?.some((end) => name.endsWith(end)),
    )?.id;
}

export function createModel(text: string, path: string): editor.ITextModel {
  const model = editor.createModel(text, languageOf(path));
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

export function createDiffEditor(container: HTMLElement, wrap: boolean): editor.IStandaloneDiffEditor {
  return editor.createDiffEditor(container, {
    automaticLayout: true,
    fontFamily: getComputedStyle(container).fontFamily,
    wordWrap: wrap ? 'on' : 'off',
    wrappingIndent: 'indent',
    fontSize: 12,
    lineHeight: 20,
    lineNumbersMinChars: 3,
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
    fixedOverflowWidgets: true,
    unusualLineTerminators: 'off',
    unicodeHighlight: { ambiguousCharacters: false, nonBasicASCII: false },
    ignoreTrimWhitespace: false,
    maxComputationTime: 1500,
    renderOverviewRuler: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderSideBySideInlineBreakpoint: 760,
    hideUnchangedRegions: { enabled: true, contextLineCount: 3, minimumLineCount: 4, revealLineCount: 20 },
  });
}

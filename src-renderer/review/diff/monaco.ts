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

export { editor, MarkerSeverity, Range } from 'monaco-editor/editor';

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
  return editor.createModel(text, languageOf(path));
}

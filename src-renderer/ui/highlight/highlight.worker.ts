import { createHighlighterCore } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { LANGUAGES } from './languages.ts';

export interface CodeToken {
  text: string;
  light?: string;
  dark?: string;
}

export interface HighlightJob {
  code: string;
  language: string;
}

const THEMES = { light: 'github-light-high-contrast', dark: 'github-dark-default' };

/** A grammar is compiled while its first line is read, which can take longer than the default allows. */
const LINE_LIMITS = { tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 5000 };

const highlighter = createHighlighterCore({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [
    import('shiki/themes/github-light-high-contrast.mjs'),
    import('shiki/themes/github-dark-default.mjs'),
  ],
});

async function highlight({ code, language }: HighlightJob): Promise<CodeToken[][]> {
  const known = LANGUAGES.find(({ names }) => names.includes(language));
  if (!known) return [];
  const shiki = await highlighter;
  const lang = known.names[0];
  if (!shiki.getLoadedLanguages().includes(lang)) await shiki.loadLanguage(known.load());
  return shiki.codeToTokensWithThemes(code, { lang, themes: THEMES, ...LINE_LIMITS }).map((line) =>
    line.map(({ content, variants }) => ({
      text: content,
      light: variants.light?.color,
      dark: variants.dark?.color,
    })),
  );
}

addEventListener('message', ({ data }: MessageEvent<HighlightJob>) => {
  // Code that cannot be coloured stays plain.
  void highlight(data)
    .catch(() => [])
    .then((lines) => postMessage(lines));
});

import { createHighlighterCore, type ThemedTokenWithVariants } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { LANGUAGES } from './languages.ts';

export interface CodeToken {
  text: string;
  colour: string;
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
  return shiki.codeToTokensWithThemes(code, { lang, themes: THEMES, ...LINE_LIMITS }).map(toRuns);
}

/** Each token costs the window an element, so blanks and neighbours of one colour are joined. */
function toRuns(line: ThemedTokenWithVariants[]): CodeToken[] {
  const runs: CodeToken[] = [];
  for (const { content, variants } of line) {
    const colour = `light-dark(${variants.light?.color}, ${variants.dark?.color})`;
    const last = runs.at(-1);
    if (last && (last.colour === colour || !content.trim())) last.text += content;
    else runs.push({ text: content, colour });
  }
  return runs;
}

addEventListener('message', ({ data }: MessageEvent<HighlightJob>) => {
  // Code that cannot be coloured stays plain.
  void highlight(data)
    .catch(() => [])
    .then((lines) => postMessage(lines));
});

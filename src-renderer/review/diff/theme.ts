import { editor } from './monaco.ts';

/** Monaco's token, then its colour in light and in dark. They match the code blocks of the transcript. */
const SYNTAX = [
  ['comment', '59636e', '9ba4ae'],
  ['keyword', 'a0111f', 'ff8f87'],
  ['string', '032563', 'a5d6ff'],
  ['attribute.value', '032563', 'a5d6ff'],
  ['string.yaml', '032563', 'a5d6ff'],
  ['regexp', '024c1a', '7ee787'],
  ['tag', '024c1a', '7ee787'],
  ['number', '023b95', '79c0ff'],
  ['constant', '023b95', '79c0ff'],
  ['attribute.name', '023b95', '79c0ff'],
  ['type', '622cbc', 'd2a8ff'],
  ['annotation', '622cbc', 'd2a8ff'],
  ['variable', '702c00', 'ffa657'],
] as const;

const BRACKETS = ['foreground1', 'foreground2', 'foreground3', 'unexpectedBracket.foreground'];

/** Monaco takes only hex colours, so the browser resolves each token first. */
function colourOf(token: string, opacity = 1): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--color-${token})`;
  const [red = 0, green = 0, blue = 0, alpha = 1] =
    getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  probe.remove();
  const bytes = [red, green, blue, Math.round(alpha * opacity * 255)];
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

let applied: boolean | undefined;

export function applyTheme(isDark: boolean): void {
  if (applied === isDark) return;
  applied = isDark;
  editor.defineTheme('cass', {
    base: isDark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: colourOf('fg').slice(1, 7) },
      ...SYNTAX.map(([token, light, dark]) => ({ token, foreground: isDark ? dark : light })),
    ],
    colors: {
      // Brackets in colours would compete with the diff's own.
      ...Object.fromEntries(BRACKETS.map((name) => [`editorBracketHighlight.${name}`, colourOf('fg')])),
      foreground: colourOf('fg'),
      focusBorder: colourOf('accent'),
      'editor.background': colourOf('canvas'),
      'editor.foreground': colourOf('fg'),
      'editor.lineHighlightBackground': colourOf('hover'),
      'editor.lineHighlightBorder': colourOf('canvas', 0),
      'editor.selectionBackground': colourOf('accent', 0.25),
      'editorCursor.foreground': colourOf('accent'),
      'editorLineNumber.foreground': colourOf('faint'),
      'editorLineNumber.activeForeground': colourOf('fg'),
      'editorError.foreground': colourOf('danger'),
      'editorWarning.foreground': colourOf('warning'),
      'editorWidget.background': colourOf('raised'),
      'editorWidget.border': colourOf('line-strong'),
      'input.background': colourOf('canvas'),
      'scrollbarSlider.background': colourOf('line-strong', 0.6),
      'scrollbar.shadow': colourOf('canvas', 0),
      'diffEditor.unchangedCodeBackground': colourOf('canvas', 0),
      'diffEditor.border': colourOf('line'),
      'diffEditor.diagonalFill': colourOf('line'),
      'diffEditor.insertedLineBackground': colourOf('success-soft'),
      'diffEditor.insertedTextBackground': colourOf('success', 0.16),
      'diffEditor.removedLineBackground': colourOf('danger-soft'),
      'diffEditor.removedTextBackground': colourOf('danger', 0.16),
      'diffEditor.unchangedRegionBackground': colourOf('sunken'),
      'diffEditor.unchangedRegionForeground': colourOf('faint'),
      'diffEditor.unchangedRegionShadow': colourOf('canvas', 0),
    },
  });
  editor.setTheme('cass');
}

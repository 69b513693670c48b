const IS_MAC = globalThis.navigator?.userAgent.includes('Macintosh') ?? false;

const LABELS: Record<string, string> = {
  Escape: 'Esc',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ...(IS_MAC ? { Mod: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' } : { Mod: 'Ctrl' }),
};

export function keyLabels(shortcut: string): string[] {
  return shortcut.split('+').map((key) => LABELS[key] ?? key);
}

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** Whether a key press is exactly `shortcut`, such as `Mod+Shift+F`. `Mod` is ⌘ on macOS and Ctrl elsewhere. */
export function isShortcut(press: KeyPress, shortcut: string): boolean {
  const parts = shortcut.replace('Mod', IS_MAC ? 'Meta' : 'Ctrl').split('+');
  const wanted = parts.at(-1)?.toLowerCase() ?? '';
  // Option on macOS and non-Latin layouts change `key`, so those presses go by the key's position.
  const key = /^[ -~]+$/.test(press.key) ? press.key : press.code.replace('Key', '');
  // Some layouts need Shift for a symbol, and some have symbols where others have digits.
  const isSymbol = /^\W$/.test(wanted);
  return (
    (key.toLowerCase() === wanted || press.code === `Digit${wanted}`) &&
    press.ctrlKey === parts.includes('Ctrl') &&
    press.metaKey === parts.includes('Meta') &&
    press.altKey === parts.includes('Alt') &&
    (isSymbol || press.shiftKey === parts.includes('Shift'))
  );
}

/** Whether keys that reach `target` are text. */
export function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.closest('input:not([type=checkbox], [type=radio]), textarea, select, .monaco-editor') !== null
  );
}

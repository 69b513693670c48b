import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { fire, viewOf } from '../engine/index.ts';
import { useCycleMode } from '../permissions/use-cycle-mode.ts';
import { isShortcut, toastError } from '../ui/index.ts';
import { signal, useSignal } from '../window/signals.ts';
import { clipboardImages } from './attach.ts';
import { enclose, updateDraft } from './drafts.ts';
import { editText } from './edit-text.ts';
import { useEffort } from './effort.tsx';
import { SuggestionList } from './suggestion-list.tsx';
import { useInputHistory } from './use-input-history.ts';
import { useSuggestions, type Suggestion } from './use-suggestions.ts';

/** Safari ends a composition before it reports the Enter that ended it, with this code. */
const COMPOSING = 229;
/** A longer paste is attached, since the box lays out all of its text at every key. */
const LONGEST_PASTE = 50_000;

interface MessageBoxProps {
  chat: string;
  project: string;
  text: string;
  placeholder: string;
  onSend: (interrupt: boolean) => void;
}

/** What a key does. Returning false leaves the key to the browser. */
type Keys = Record<string, (box: HTMLTextAreaElement) => unknown>;

export function MessageBox({ chat, project, text, placeholder, onSend }: MessageBoxProps): ReactNode {
  const ref = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [focused, setFocused] = useState(false);
  const history = useInputHistory(chat, text);
  const suggestions = useSuggestions(chat, text, caret, focused && !history.browsing);
  const effort = useEffort(chat);
  const cycleMode = useCycleMode(chat, project);
  const { items, active } = suggestions;
  const suggested = items[active];

  useSignal('focus-composer', () => ref.current?.focus());
  useSignal('insert-text', (inserted) => ref.current && editText(ref.current, inserted));
  useEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus();
  }, []);

  const pick = (item: Suggestion): void => {
    if (ref.current) editText(ref.current, item.text, item.start, caret);
  };

  const enter = (box: HTMLTextAreaElement): void => {
    const at = box.selectionStart;
    if (text[at - 1] === '\\' && at === box.selectionEnd) editText(box, '\n', at - 1, at);
    else onSend(false);
  };

  const keys: Keys = {
    Enter: enter,
    'Mod+Enter': () => onSend(true),
    'Alt+Enter': (box) => editText(box, '\n'),
    'Ctrl+J': (box) => editText(box, '\n'),
    Tab: () => (effort ? effort.cycle() : false),
    'Shift+Tab': () => (viewOf(chat)?.live.busy ? false : cycleMode()),
    ArrowUp: (box) => (history.browsing || box.selectionEnd === 0) && history.step(-1),
    ArrowDown: () => history.browsing && history.step(1),
    PageUp: () => signal('scroll-transcript', 'up'),
    PageDown: () => signal('scroll-transcript', 'down'),
    'Alt+V': () => clipboardImages().then((files) => signal('attach-files', files), toastError),
    'Ctrl+C': (box) => {
      if (box.selectionStart !== box.selectionEnd) return false;
      if (viewOf(chat)?.live.busy) return fire('chat.cancel', { chat });
      return text !== '' && editText(box, '', 0, text.length);
    },
  };

  const menuKeys: Keys | undefined = suggested && {
    ArrowUp: () => suggestions.setActive((active + items.length - 1) % items.length),
    ArrowDown: () => suggestions.setActive((active + 1) % items.length),
    Escape: suggestions.dismiss,
    Tab: () => (suggestions.fresh ? pick(suggested) : undefined),
    Enter: (box) => {
      // A command that is already whole runs, and so does one typed faster than its menu could follow.
      const whole = !suggestions.fresh || suggested.text.trim() === text.trim();
      if (suggested.kind === 'command' && whole) enter(box);
      else if (suggestions.fresh) pick(suggested);
    },
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSING) return;
    const [, act] = Object.entries({ ...keys, ...menuKeys }).find(([key]) => isShortcut(event, key)) ?? [];
    if (act && act(event.currentTarget) !== false) event.preventDefault();
  };

  return (
    <>
      {suggested && <SuggestionList suggestions={suggestions} onPick={pick} />}
      <textarea
        ref={ref}
        id="composer"
        data-region
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={suggested && 'suggestions'}
        aria-activedescendant={suggested && `suggestion-${active}`}
        placeholder={placeholder}
        rows={1}
        value={text}
        onChange={({ target }) => {
          updateDraft(chat, { text: target.value });
          setCaret(target.selectionEnd);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          const pasted = event.clipboardData.getData('text/plain');
          if (pasted.length > LONGEST_PASTE) {
            event.preventDefault();
            return enclose(chat, { images: [], attachments: [{ name: 'Pasted text', text: pasted }] });
          }
          // Office programs put a picture of the text beside the text.
          if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
          event.preventDefault();
          signal('attach-files', [...files]);
        }}
        className="block field-sizing-content max-h-[35vh] min-h-13 w-full resize-none px-3.5 pt-3 pb-1 text-base outline-none"
      />
    </>
  );
}

import { useEffect } from 'react';
import { fire, viewOf } from '../engine/index.ts';
import { reviewOf } from '../review/pending.ts';
import { isShortcut, isTyping, toastError } from '../ui/index.ts';
import { focusComposer, focusPane, useWindow } from '../window/window-store.ts';
import { OPEN_FOLDER, WINDOW_COMMANDS } from './window-commands.ts';

const DOUBLE_PRESS_MS = 600;
const FOCUSABLE =
  '[tabindex="0"], [role=group][tabindex], :is(button, input, textarea, select):not(:disabled, [hidden], [tabindex="-1"])';

/** The keys that work anywhere in the window. Whatever has focus gets the first say. */
export function useWindowKeys(): void {
  useEffect(() => {
    let idleEscapeAt = -Infinity;

    const escape = (event: KeyboardEvent, target: Element, chat: string): void => {
      const { paneFills } = useWindow.getState();
      const inComposer = target.matches('#composer');
      if (event.repeat || (!inComposer && isTyping(target))) return;
      if (paneFills || target.closest('aside, nav')) focusComposer();
      // One Esc too many on the way out of a review must not throw away the user's edits in it.
      else if (reviewOf(viewOf(chat))) return;
      else if (viewOf(chat)?.live.busy) fire('chat.cancel', { chat });
      else if (event.timeStamp - idleEscapeAt < DOUBLE_PRESS_MS) focusPane('timeline');
      else idleEscapeAt = event.timeStamp;
    };

    const onKeyDown = (event: KeyboardEvent): void => {
      const { chat, dialog } = useWindow.getState();
      const target = event.target as Element;
      if (
        event.defaultPrevented ||
        event.isComposing ||
        dialog ||
        target.closest('[role=dialog], [role=menu]')
      )
        return;

      const command = (chat ? WINDOW_COMMANDS : [OPEN_FOLDER]).find(({ shortcuts }) =>
        shortcuts?.some((shortcut) => isShortcut(event, shortcut)),
      );
      if (command) {
        event.preventDefault();
        Promise.resolve(command.run()).catch(toastError);
      } else if (event.key === 'F6') {
        event.preventDefault();
        focusNextRegion(event.shiftKey ? -1 : 1);
      } else if (chat && isShortcut(event, 'Mod+Shift+A')) {
        // Any other request has a card, which takes this key itself.
        if (reviewOf(viewOf(chat))) focusPane('review');
      } else if (chat && event.key === 'Escape') escape(event, target, chat);
      else if (chat && target.matches('body, [role=log]')) {
        if (isShortcut(event, 'Ctrl+C') && getSelection()?.isCollapsed) fire('chat.cancel', { chat });
        // Typing with nothing in focus is meant for the composer.
        else if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) focusComposer();
      }
    };

    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}

function focusNextRegion(step: 1 | -1): void {
  const regions = [...document.querySelectorAll<HTMLElement>('[data-region]')].filter((region) =>
    region.checkVisibility({ visibilityProperty: true }),
  );
  const from = regions.findLastIndex((region) => region.contains(document.activeElement));
  const region = regions.at(from < 0 ? 0 : (from + step) % regions.length);
  if (!region) return;
  (region.matches(FOCUSABLE) ? region : (region.querySelector<HTMLElement>(FOCUSABLE) ?? region)).focus();
}

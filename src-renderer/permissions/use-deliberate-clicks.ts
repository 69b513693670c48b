import { useRef, useState, type DOMAttributes, type MouseEvent } from 'react';

const REACTION_MS = 500;

/**
 * Handlers for something that can appear under a resting pointer. A click counts once the pointer has moved
 * there, or a person has had time to see what they click on. Nothing waits, so an aimed click is never delayed.
 */
export function useDeliberateClicks(): Pick<
  DOMAttributes<HTMLElement>,
  'onPointerMove' | 'onClickCapture' | 'onMouseDownCapture'
> {
  const [appearedAt] = useState(() => performance.now());
  const aimed = useRef(false);
  const dropIfStray = (event: MouseEvent): void => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || event.timeStamp - appearedAt > REACTION_MS || (aimed.current && event.detail === 1))
      return;
    event.preventDefault();
    event.stopPropagation();
  };
  return {
    onPointerMove: () => (aimed.current = true),
    onClickCapture: dropIfStray,
    onMouseDownCapture: dropIfStray,
  };
}

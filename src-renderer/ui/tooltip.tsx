import { Tooltip as Primitive } from 'radix-ui';
import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Kbd } from './kbd.tsx';

interface TooltipProps {
  label: ReactNode;
  shortcut?: string;
  side?: 'top' | 'bottom' | 'left' | 'right';
  children: ReactElement;
}

export function Tooltip({ label, shortcut, side = 'top', children }: TooltipProps): ReactNode {
  const [open, setOpen] = useState(false);

  // It closes ahead of any key press, or it would use up the Esc that was meant to stop a run.
  useEffect(() => {
    if (!open) return undefined;
    const close = (): void => flushSync(() => setOpen(false));
    addEventListener('keydown', close, true);
    return () => removeEventListener('keydown', close, true);
  }, [open]);

  return (
    <Primitive.Root open={open} onOpenChange={setOpen}>
      <Primitive.Trigger
        asChild
        onFocus={(event) => {
          // Focus that a dialog or a closing menu hands over is no request for help.
          if (!event.relatedTarget || !event.currentTarget.matches(':focus-visible')) event.preventDefault();
        }}
      >
        {children}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          side={side}
          sideOffset={6}
          collisionPadding={8}
          className="z-60 flex max-w-80 items-center gap-2 rounded-md bg-fg px-2 py-1 text-xs text-canvas"
        >
          <div className="min-w-0 wrap-break-word">{label}</div>
          {shortcut && <Kbd>{shortcut}</Kbd>}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

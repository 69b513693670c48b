import { CircleAlert, Info, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';

interface ToastOptions {
  detail?: string;
  tone?: 'info' | 'error';
  action?: { label: string; run: () => void };
}

type Toast = ToastOptions & { message: string };

const MOST_SHOWN = 4;
const SHORT_MS = 4000;
const LONG_MS = 12_000;

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(message: string, options: ToastOptions = {}): void {
  dismiss(message);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { message, ...options }].slice(-MOST_SHOWN) }));
}

export function toastError(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), { tone: 'error' });
}

function dismiss(message: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.message !== message) }));
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <div aria-live="polite" data-toasts className="toasts">
      {toasts.length > 0 && (
        <ol aria-label="Notifications" data-region className="flex max-w-md min-w-0 flex-col gap-2">
          {toasts.map((shown) => (
            <ToastItem key={shown.message} shown={shown} />
          ))}
        </ol>
      )}
    </div>
  );
}

function ToastItem({ shown }: { shown: Toast }): ReactNode {
  const { message, detail, tone, action } = shown;
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return undefined;
    const timer = setTimeout(
      () => dismiss(shown.message),
      shown.tone === 'error' || shown.action ? LONG_MS : SHORT_MS,
    );
    return () => clearTimeout(timer);
  }, [shown, held]);

  return (
    <li
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
      className="popover pointer-events-auto flex items-start gap-2.5 py-2 pr-2 pl-3"
    >
      {tone === 'error' ? (
        <CircleAlert size={16} className="mt-1.5 text-danger" />
      ) : (
        <Info size={16} className="mt-1.5 text-accent" />
      )}
      <div className="min-w-0 flex-1 py-1 wrap-break-word">
        <p className="line-clamp-8 whitespace-pre-line">{message}</p>
        {detail && <p className="line-clamp-3 text-xs text-faint">{detail}</p>}
      </div>
      {action && (
        <Button
          size="sm"
          onClick={() => {
            dismiss(message);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <Button size="sm" variant="quiet" icon={X} aria-label="Dismiss" onClick={() => dismiss(message)} />
    </li>
  );
}

import { CircleAlert, Info, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';

interface ToastOptions {
  detail?: string;
  tone?: 'info' | 'error';
  action?: { label: string; run: () => void };
}

const MOST_SHOWN = 4;
const useToasts = create<{ toasts: (ToastOptions & { message: string })[] }>(() => ({ toasts: [] }));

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
    <Toast.Provider>
      {toasts.map(({ message, detail, tone, action }) => (
        <Toast.Root
          key={message}
          duration={tone === 'error' || action ? 12_000 : 4000}
          onOpenChange={() => dismiss(message)}
          className="popover pointer-events-auto flex items-start gap-2.5 py-2 pr-2 pl-3"
        >
          {tone === 'error' ? (
            <CircleAlert size={16} className="mt-1.5 text-danger" />
          ) : (
            <Info size={16} className="mt-1.5 text-accent" />
          )}
          <div className="min-w-0 flex-1 py-1 wrap-break-word">
            <Toast.Title className="line-clamp-8 whitespace-pre-line">{message}</Toast.Title>
            {detail && (
              <Toast.Description className="line-clamp-3 text-xs text-faint">{detail}</Toast.Description>
            )}
          </div>
          {action && (
            <Toast.Action asChild altText={action.label} onClick={action.run}>
              <Button size="sm">{action.label}</Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button size="sm" variant="quiet" icon={X} aria-label="Dismiss" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="pointer-events-none fixed top-13 right-3 z-70 flex w-96 max-w-[90vw] flex-col gap-2 outline-none" />
    </Toast.Provider>
  );
}

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { useFocusReturn } from './use-focus-return.ts';

const WIDTHS = { sm: 'max-w-md', md: 'max-w-xl', lg: 'max-w-3xl', xl: 'max-w-5xl' };

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  size?: keyof typeof WIDTHS;
  /** Buttons, with the main one last. */
  footer?: ReactNode;
  /** A fixed, tall body with no padding, for content that lays out and scrolls by itself. */
  fill?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, onClose, size = 'md', footer, fill, children } = props;
  const returnFocus = useFocusReturn();
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 flex items-center justify-center bg-scrim p-6">
          <Primitive.Content
            onCloseAutoFocus={returnFocus}
            onInteractOutside={(event) =>
              (event.target as Element).closest('[data-toasts]') && event.preventDefault()
            }
            {...(!description && { 'aria-describedby': undefined })}
            className={clsx(
              'relative flex max-h-full w-full animate-appear flex-col overflow-hidden rounded-xl border bg-canvas shadow-pop outline-none',
              WIDTHS[size],
              fill && 'h-180',
            )}
          >
            <div className={clsx('shrink-0 py-4 pr-12 pl-5', fill && 'border-b')}>
              <Primitive.Title className="truncate text-lg font-semibold tracking-tight">
                {title}
              </Primitive.Title>
              {description && (
                <Primitive.Description asChild>
                  <div className="mt-1 wrap-break-word text-muted">{description}</div>
                </Primitive.Description>
              )}
            </div>
            {children && (
              <div
                className={clsx('min-h-0 flex-1', fill ? 'flex flex-col' : 'overflow-y-auto px-5 pt-1 pb-5')}
              >
                {children}
              </div>
            )}
            {footer && (
              <div className="flex shrink-0 items-center justify-end gap-2 border-t bg-surface px-5 py-3">
                {footer}
              </div>
            )}
            <Primitive.Close
              aria-label="Close"
              className="absolute top-3.5 right-3.5 flex size-7 items-center justify-center rounded-md text-muted hover:bg-hover"
            >
              <X size={16} />
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface ConfirmDialogProps {
  title: string;
  description: ReactNode;
  /** The verb on the button that goes ahead. */
  confirm: string;
  danger?: boolean;
  onConfirm: () => void;
  onClose: () => void;
}

export function ConfirmDialog({ confirm, danger, onConfirm, ...dialog }: ConfirmDialogProps): ReactNode {
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button
        variant={danger ? 'danger' : 'primary'}
        onClick={() => {
          onConfirm();
          dialog.onClose();
        }}
      >
        {confirm}
      </Button>
    </>
  );
  return <Dialog size="sm" footer={footer} {...dialog} />;
}

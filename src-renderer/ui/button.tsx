import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Spinner } from './spinner.tsx';
import { Tooltip } from './tooltip.tsx';

const BASE =
  'inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-45';

const VARIANTS = {
  primary: 'bg-accent-solid text-on-solid hover:brightness-110',
  secondary: 'border border-line-strong bg-raised text-fg hover:bg-sunken',
  quiet: 'text-muted hover:bg-hover hover:text-fg aria-pressed:bg-selected data-[state=open]:bg-selected',
  danger: 'bg-danger-solid text-on-solid hover:brightness-110',
};

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks. */
  busy?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const box = size === 'sm' ? 'h-7 px-2 text-xs' : 'h-8 px-3 text-sm';
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(BASE, 'gap-1.5', box, VARIANTS[variant], className)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'busy'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  variant = 'quiet',
  size = 'md',
  className,
  ...rest
}: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        className={clsx(BASE, size === 'sm' ? 'size-6' : 'size-7', VARIANTS[variant], className)}
        {...rest}
      >
        <Icon size={size === 'sm' ? 14 : 16} />
      </button>
    </Tooltip>
  );
}

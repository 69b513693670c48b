import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Kbd } from './kbd.tsx';

export interface MenuItem {
  label: string;
  detail?: string;
  icon?: LucideIcon;
  shortcut?: string;
  /** Set it, true or false, on each item of a choice. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => void;
}

interface MenuProps {
  /** A `Button` or an `IconButton`. */
  trigger: ReactElement;
  items: (MenuItem | 'separator')[];
  heading?: string;
  /** The key that does the menu's job without opening it, shown beside the heading. */
  shortcut?: string;
  side?: 'top' | 'bottom';
  align?: 'start' | 'end';
}

export function Menu({ trigger, items, heading, shortcut, side, align = 'start' }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            // The chosen item may have moved focus on purpose.
            if (document.activeElement !== document.body) event.preventDefault();
          }}
          className="popover max-h-(--radix-dropdown-menu-content-available-height) max-w-88 min-w-48 overflow-y-auto p-1"
        >
          {heading && (
            <DropdownMenu.Label className="flex items-center justify-between gap-4 px-2 py-1 text-xs text-faint">
              {heading}
              {shortcut && <Kbd>{shortcut}</Kbd>}
            </DropdownMenu.Label>
          )}
          {items.map((item, index) =>
            item === 'separator' ? (
              <DropdownMenu.Separator key={index} className="-mx-1 my-1 border-t" />
            ) : (
              <Item key={index} {...item} />
            ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Item({
  label,
  detail,
  icon: Icon,
  shortcut,
  checked,
  danger,
  disabled,
  onSelect,
}: MenuItem): ReactNode {
  return (
    <DropdownMenu.Item
      disabled={disabled}
      onSelect={() => onSelect()}
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      className={clsx('menu-item', danger && 'text-danger')}
    >
      {Icon && <Icon size={14} className={clsx('mt-0.75 self-start', !danger && 'text-muted')} />}
      <span className="min-w-0 flex-1 pr-1">
        <span className="block truncate">{label}</span>
        {detail && <span className="block text-xs wrap-break-word text-faint">{detail}</span>}
      </span>
      {shortcut && <Kbd className="ml-4 text-faint">{shortcut}</Kbd>}
      {checked !== undefined && <Check size={14} className={clsx('text-accent', !checked && 'invisible')} />}
    </DropdownMenu.Item>
  );
}

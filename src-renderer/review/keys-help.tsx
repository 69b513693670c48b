import { Keyboard } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton, Kbd } from '../ui/index.ts';

export type KeyHelp = [action: string, ...keys: string[]];

const MOVING: KeyHelp[] = [
  ['Next or previous change', 'J', 'K'],
  ['Next or previous file', ']', '['],
  ['Show the whole file', 'W'],
  ['Put the cursor in the text', 'E'],
  ['Leave the text', 'Escape'],
  ['Comment on the line', 'C'],
];

export function KeysHelp({ keys }: { keys: KeyHelp[] }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <IconButton icon={Keyboard} label="Keys" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label="Keys" align="end" sideOffset={6} className="popover w-72 px-3 py-2">
          <dl>
            {[...MOVING, ...keys].map(([action, ...shortcuts]) => (
              <div key={action} className="flex h-7 items-center justify-between">
                <dt>{action}</dt>
                <dd className="flex gap-1 text-muted">
                  {shortcuts.map((shortcut) => (
                    <Kbd key={shortcut}>{shortcut}</Kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

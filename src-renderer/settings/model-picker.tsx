import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useChat, useRequest } from '../engine/index.ts';
import { Button, LoadingState } from '../ui/index.ts';
import { lazyExport } from '../window/lazy-export.tsx';
import type { PaneProps } from '../window/props.ts';

const ModelMenu = lazyExport(() => import('./model-menu.tsx'), 'ModelMenu', LoadingState);

export function ModelPicker({ chat }: PaneProps): ReactNode {
  const [open, setOpen] = useState(false);
  const busy = useChat(chat, ({ live }) => live.busy);
  const model = useRequest('models.current', { chat }, { keepPrevious: true }).data;
  const label = model === undefined ? 'Model' : (model?.name ?? 'No model');
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button
          variant="quiet"
          size="sm"
          className="min-w-0 shrink!"
          disabled={busy}
          aria-label={`Model: ${label}`}
        >
          <span className="max-w-48 truncate">{label}</span>
          <ChevronDown size={12} className="shrink-0" />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a model"
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="popover w-88 max-w-[90vw]"
        >
          <ModelMenu chat={chat} current={model?.ref} onClose={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

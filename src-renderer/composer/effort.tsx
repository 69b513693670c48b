import { Brain } from 'lucide-react';
import type { ReactNode } from 'react';
import { nearestEffort } from '#shared/nearest-effort.ts';
import type { Effort } from '#shared/options.ts';
import { fire, useChat, useRequest } from '../engine/index.ts';
import { Button, Menu } from '../ui/index.ts';
import { focusComposer } from '../window/window-store.ts';

const NAMES: Record<Effort, string> = { off: 'Off', low: 'Low', medium: 'Medium', high: 'High' };

interface EffortChoice {
  effort: Effort;
  offered: Effort[];
  choose: (effort: Effort) => void;
  cycle: () => void;
}

/** Undefined when the chat's model does not reason. */
export function useEffort(chat: string): EffortChoice | undefined {
  const offered = useRequest('models.current', { chat }).data?.efforts ?? [];
  const wanted = useChat(chat, ({ options }) => options.effort) ?? 'off';
  const effort = nearestEffort(wanted, offered);
  if (!effort) return undefined;
  const choose = (next: Effort): void => fire('chat.configure', { chat, options: { effort: next } });
  const cycle = (): void => choose(offered[(offered.indexOf(effort) + 1) % offered.length] ?? effort);
  return { effort, offered, choose, cycle };
}

export function EffortPicker({ chat }: { chat: string }): ReactNode {
  const choice = useEffort(chat);
  if (!choice) return null;
  return (
    <Menu
      heading="Reasoning effort"
      shortcut="Tab"
      side="top"
      trigger={
        <Button
          variant="quiet"
          size="sm"
          icon={Brain}
          aria-label={`Reasoning effort: ${NAMES[choice.effort]}`}
        >
          {NAMES[choice.effort]}
        </Button>
      }
      items={choice.offered.map((effort) => ({
        label: NAMES[effort],
        checked: effort === choice.effort,
        onSelect: () => {
          choice.choose(effort);
          focusComposer();
        },
      }))}
    />
  );
}

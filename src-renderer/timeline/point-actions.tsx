import {
  ArrowLeftRight,
  Ellipsis,
  Eye,
  FileClock,
  FileDiff,
  GitBranch,
  GitCompareArrows,
  Play,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { TimelineRow } from '#shared/views/timeline.ts';
import { oneLine } from '#shared/words.ts';
import { previewRestore, showChanges } from '../changes/changes-store.ts';
import { fire, useAction, useChat } from '../engine/index.ts';
import { useKeys } from '../review/key-scope.tsx';
import { Button, IconButton, Menu, Tooltip, type MenuItem } from '../ui/index.ts';
import { revealRecord } from '../window/window-store.ts';
import { KIND_NAMES, textOf } from './timeline-row.tsx';

interface PointActionsProps {
  chat: string;
  row: TimelineRow;
  head: string | null;
  isHead: boolean;
  onMoved: () => void;
}

/** What can be done from the selected point or branch. */
export function PointActions({ chat, row, head, isHead, onMoved }: PointActionsProps): ReactNode {
  const busy = useChat(chat, ({ live }) => live.busy);
  const awaitsAnswer = useChat(chat, ({ records }) => {
    const last = records.findLast(({ type }) => type === 'user' || type === 'assistant');
    return last?.type === 'assistant' ? last.calls.length > 0 : last !== undefined;
  });
  const branching = useAction('timeline.branch');
  const isBranch = row.type === 'branch';
  const record = isBranch ? row.tip.id : row.node.id;
  const text = textOf(row);
  const quoted = `“${oneLine(text, 50)}”`;
  const verb = isBranch ? 'Switch' : 'Branch';
  const canMove = !busy && !isHead;

  const move = (): void => branching.mutate({ chat, record }, { onSuccess: onMoved });
  const moveWithFiles = (): void => previewRestore(chat, { kind: 'record', record, moveHead: true });
  const compare = (): void => {
    if (row.lane === 0) showChanges(chat, { kind: 'since', record }, `Since ${quoted}`);
    else if (head)
      showChanges(chat, { kind: 'between', from: head, to: record }, `From this branch to ${quoted}`);
  };
  useKeys({ B: canMove ? move : undefined, F: canMove ? moveWithFiles : undefined, D: compare });

  const more: (MenuItem | false)[] = [
    row.lane === 0 && { label: 'Show in the transcript', icon: Eye, onSelect: () => revealRecord(record) },
    {
      label: 'Restore only the files',
      detail: 'The conversation stays where it is',
      icon: FileClock,
      disabled: busy,
      onSelect: () => previewRestore(chat, { kind: 'record', record, moveHead: false }),
    },
    !isBranch &&
      Boolean(row.entry.files) && {
        label: `Undo this ${row.entry.kind}`,
        detail: 'Later changes stay',
        icon: Undo2,
        disabled: busy,
        onSelect: () => previewRestore(chat, { kind: 'checkpoint', record }),
      },
  ];

  return (
    <div className="shrink-0 border-t bg-surface p-2.5">
      <p className="truncate px-1 pb-2 text-xs text-faint">
        {busy ? (
          'Stop the run, or let it finish, to branch.'
        ) : isHead ? (
          'The chat goes on from here. Choose an earlier point to branch.'
        ) : (
          <>
            {isBranch ? 'Branch' : KIND_NAMES[row.entry.kind]} · <span className="text-fg">{text}</span>
          </>
        )}
      </p>
      <div className="flex flex-wrap items-center gap-1.5">
        {isHead && awaitsAnswer && !busy ? (
          <Button size="sm" icon={Play} onClick={() => fire('chat.continue', { chat })}>
            Let the model go on
          </Button>
        ) : (
          <>
            <Tooltip label="The conversation only. Files stay as they are." shortcut="B">
              <Button
                size="sm"
                icon={isBranch ? ArrowLeftRight : GitBranch}
                disabled={!canMove}
                onClick={move}
              >
                {verb} here
              </Button>
            </Tooltip>
            <Tooltip label="Also put the files back as they were, after a preview" shortcut="F">
              <Button size="sm" disabled={!canMove} onClick={moveWithFiles}>
                {verb} with files…
              </Button>
            </Tooltip>
          </>
        )}
        <div className="ml-auto flex gap-0.5">
          <IconButton
            icon={row.lane === 0 ? FileDiff : GitCompareArrows}
            label={row.lane === 0 ? 'Changes since here' : 'Compare files'}
            shortcut="D"
            disabled={!head}
            onClick={compare}
          />
          <Menu
            trigger={<IconButton icon={Ellipsis} label="More" />}
            items={more.filter((item) => item !== false)}
            side="top"
            align="end"
          />
        </div>
      </div>
    </div>
  );
}

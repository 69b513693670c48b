import { GitBranch } from 'lucide-react';
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { ChatRecord } from '#shared/records/index.ts';
import { layOutTimeline, toNode, type TimelineNode, type TimelineRow } from '#shared/views/timeline.ts';
import { count } from '#shared/words.ts';
import { useChat, useRequest } from '../engine/index.ts';
import { KeyScope } from '../review/key-scope.tsx';
import { EmptyState, Loaded, LoadingState, Switch } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { passOnPaneFocus } from '../window/window-store.ts';
import { ROW_HEIGHT } from './lanes.tsx';
import { PointActions } from './point-actions.tsx';
import { Row } from './timeline-row.tsx';

const PAGE = 15;

export function TimelinePane({ chat }: PaneProps): ReactNode {
  const stored = useRequest('timeline.nodes', { chat });
  const records = useChat(chat, (view) => view.records);
  return (
    <KeyScope aria-label="Branches" tabIndex={-1}>
      <Loaded query={stored}>
        {(nodes) =>
          records ? <Timeline key={chat} chat={chat} stored={nodes} records={records} /> : <LoadingState />
        }
      </Loaded>
    </KeyScope>
  );
}

/** The tree is fetched once. Records that come later are added from the chat's view, and kept when it moves. */
function useNodes(stored: TimelineNode[], records: ChatRecord[]): TimelineNode[] {
  const [later] = useState(() => new Map<string, TimelineNode>());
  return useMemo(() => {
    const known = new Set(stored.map(({ id }) => id));
    for (const record of records)
      if (!known.has(record.id) && !later.has(record.id)) later.set(record.id, toNode(record));
    return [...stored, ...[...later.values()].filter(({ id }) => !known.has(id))];
  }, [stored, records, later]);
}

interface TimelineProps {
  chat: string;
  stored: TimelineNode[];
  records: ChatRecord[];
}

function Timeline({ chat, stored, records }: TimelineProps): ReactNode {
  const id = useId();
  const list = useRef<VListHandle>(null);
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [showTools, setShowTools] = useState(true);
  const [chosen, setChosen] = useState<string>();
  const nodes = useNodes(stored, records);
  const head = records.at(-1)?.id ?? null;
  const rows = useMemo(
    () => layOutTimeline(nodes, { head, open, showTools }),
    [nodes, head, open, showTools],
  );

  const headIndex = rows.findLastIndex(({ lane }) => lane === 0);
  const chosenIndex = rows.findIndex(({ key }) => key === chosen);
  const index = chosenIndex < 0 ? Math.max(0, headIndex) : chosenIndex;
  const selected = rows[index];
  useEffect(() => {
    list.current?.scrollToIndex(index, { align: 'nearest' });
  }, [index]);
  useEffect(passOnPaneFocus, []);

  if (!selected) {
    return (
      <EmptyState icon={GitBranch} title="No history yet">
        Every message, tool call and checkpoint shows here. Go on from any of them, and the rest stays as a
        branch.
      </EmptyState>
    );
  }

  const setOpened = (row: TimelineRow, opened: boolean): void => {
    const others = [...open].filter((key) => key !== row.key);
    if (row.type === 'branch') setOpen(new Set(opened ? [...others, row.key] : others));
  };
  const moveTo = (target: number): void =>
    setChosen(rows[Math.max(0, Math.min(target, rows.length - 1))]?.key);
  const keys: Record<string, () => void> = {
    ArrowDown: () => moveTo(index + 1),
    ArrowUp: () => moveTo(index - 1),
    PageDown: () => moveTo(index + PAGE),
    PageUp: () => moveTo(index - PAGE),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length),
    ArrowRight: () => setOpened(selected, true),
    ArrowLeft: () => setOpened(selected, false),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const run = keys[event.key];
    if (!run || event.altKey) return;
    event.preventDefault();
    run();
  };
  const branches = rows.filter(({ type }) => type === 'branch').length + 1;

  return (
    <>
      <div className="flex h-10 shrink-0 items-center justify-between gap-3 border-b px-3.5">
        <h2 className="font-medium">{count(branches, 'branch', 'branches')}</h2>
        <Switch
          label="Tool calls"
          checked={showTools}
          onChange={setShowTools}
          className="gap-2! text-xs text-muted"
        />
      </div>
      <VList
        ref={list}
        data={rows}
        itemSize={ROW_HEIGHT}
        keepMounted={[index]}
        role="tree"
        aria-label="Timeline"
        aria-activedescendant={`${id}-${index}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group my-1.5 min-h-0 flex-1 px-1.5 outline-none"
      >
        {(row, place) => (
          <Row
            key={row.key}
            id={`${id}-${place}`}
            row={row}
            isSelected={place === index}
            isHead={place === headIndex}
            onClick={() => {
              setChosen(row.key);
              if (row.type === 'branch') setOpened(row, !row.open);
            }}
          />
        )}
      </VList>
      <PointActions
        chat={chat}
        row={selected}
        head={head}
        isHead={index === headIndex}
        onMoved={() => setChosen(undefined)}
      />
    </>
  );
}

import clsx from 'clsx';
import { Maximize2, Minimize2, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode } from 'react';
import type { PaneName } from '#shared/actions.ts';
import { ErrorBoundary, IconButton, Tooltip } from '../ui/index.ts';
import { focusComposer, setPaneFills, showPane, useWindow } from '../window/window-store.ts';
import { PANE_NAMES, PANES } from './panes.ts';

interface PaneTabsProps {
  /** Whether there is room to name every tab. Without it, all but the open one are icons. */
  named: boolean;
  reviewPending: boolean;
  canShrink: boolean;
}

export function PaneTabs({ named, reviewPending, canShrink }: PaneTabsProps): ReactNode {
  const { pane, paneFills } = useWindow();
  const names = PANE_NAMES.filter((name) => name !== 'review' || reviewPending || pane === 'review');

  const moveWithArrows = (event: KeyboardEvent, index: number): void => {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % names.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : names.at(to);
    if (!next) return;
    event.preventDefault();
    showPane(next);
    document.getElementById(`tab-${next}`)?.focus();
  };

  return (
    <nav aria-label="Panes" data-region className="flex h-full items-center gap-0.5 border-b px-2">
      <div role="tablist" aria-label="Panes" className="flex flex-1 items-center gap-px">
        {names.map((name, index) => {
          const { title, icon: Icon, shortcut } = PANES[name];
          const selected = name === pane;
          return (
            <Tooltip key={name} label={title} shortcut={shortcut} side="bottom">
              <button
                type="button"
                role="tab"
                id={`tab-${name}`}
                aria-label={title}
                aria-selected={selected}
                aria-controls={selected ? 'pane' : undefined}
                tabIndex={selected || (!pane && index === 0) ? 0 : -1}
                onClick={() => showPane(name)}
                onKeyDown={(event) => moveWithArrows(event, index)}
                className={clsx(
                  'flex h-7 items-center gap-1.5 rounded-md px-1.75 text-xs font-medium transition-colors',
                  name === 'review' ? 'text-accent' : 'text-muted hover:text-fg aria-selected:text-fg',
                  selected ? (name === 'review' ? 'bg-accent-soft' : 'bg-selected') : 'hover:bg-hover',
                )}
              >
                {(!named || !pane) && <Icon size={14} />}
                {(named || selected) && title}
              </button>
            </Tooltip>
          );
        })}
      </div>
      {pane && canShrink && (
        <IconButton
          size="sm"
          icon={paneFills ? Minimize2 : Maximize2}
          label={paneFills ? 'Show the chat again' : 'Fill the window'}
          onClick={() => setPaneFills(!paneFills)}
        />
      )}
      {pane && (
        <IconButton
          size="sm"
          icon={X}
          label="Close pane"
          shortcut="Mod+Shift+B"
          onClick={() => {
            showPane(null);
            focusComposer();
          }}
        />
      )}
    </nav>
  );
}

export function PaneBody({
  pane,
  project,
  chat,
}: {
  pane: PaneName;
  project: string;
  chat: string;
}): ReactNode {
  const { View } = PANES[pane];
  return (
    <aside aria-label="Pane" className="flex min-h-0 flex-1 flex-col">
      <div
        id="pane"
        role="tabpanel"
        aria-labelledby={`tab-${pane}`}
        data-region
        tabIndex={-1}
        className="flex min-h-0 flex-1 flex-col overflow-hidden outline-none"
      >
        <ErrorBoundary key={`${pane} ${chat}`}>
          <View chat={chat} project={project} />
        </ErrorBoundary>
      </div>
    </aside>
  );
}

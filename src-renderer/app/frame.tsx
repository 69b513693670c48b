import clsx from 'clsx';
import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { ChatColumn } from '../chat/chat-column.tsx';
import { useChat } from '../engine/index.ts';
import { reviewOf } from '../review/pending.ts';
import { ErrorBoundary } from '../ui/index.ts';
import { fitLayout, LEAST_PANE, SIDEBAR } from '../window/layout.ts';
import type { PaneProps } from '../window/props.ts';
import { recall, remember } from '../window/remembered.ts';
import { useSignal } from '../window/signals.ts';
import { showPane, useWindow } from '../window/window-store.ts';
import { Header } from './header.tsx';
import { PaneBody, PaneTabs } from './pane.tsx';
import { Resizer } from './resizer.tsx';
import { Sidebar } from './sidebar/sidebar.tsx';

const USUAL_PANE = 460;
/** The narrowest pane, and the narrowest header, with room for every tab's name. */
const NAMED_TABS = { pane: 380, paneWithReview: 450, header: 800 };

/** The chat list, the chat and the pane. While the pane is closed, its tabs end the chat's header. */
export function Frame({ project, chat }: PaneProps): ReactNode {
  const { pane, paneFills, sidebarOpen, drawerOpen } = useWindow();
  const windowWidth = useSyncExternalStore(onWindowResize, () => innerWidth);
  const [sidebarWidth = SIDEBAR.usual, setSidebarWidth] = useWidth('sidebarWidth');
  const [paneWidth = Math.min(USUAL_PANE, windowWidth * 0.45), setPaneWidth] = useWidth('paneWidth');
  const [reviewWidth = windowWidth * 0.48, setReviewWidth] = useWidth('reviewWidth');
  const reviewPending = useReviewPane(chat);

  const wantedPane = pane === 'review' ? reviewWidth : paneWidth;
  const layout = fitLayout({
    window: windowWidth,
    sidebar: sidebarWidth,
    pane: pane ? Math.round(wantedPane) : 0,
  });
  const fills = pane !== null && (paneFills || !layout.paneFits);
  const docked = sidebarOpen && layout.sidebarFits;
  const drawer = drawerOpen && !layout.sidebarFits;
  const namedTabs = pane
    ? fills ||
      layout.pane >= (reviewPending || pane === 'review' ? NAMED_TABS.paneWithReview : NAMED_TABS.pane)
    : windowWidth - (docked ? sidebarWidth : 0) >= NAMED_TABS.header;

  useSignal('toggle-sidebar', () => {
    if (!layout.sidebarFits) return useWindow.setState({ drawerOpen: !drawerOpen });
    useWindow.setState({ sidebarOpen: !sidebarOpen });
    remember('sidebarOpen', !sidebarOpen);
  });
  useEffect(() => {
    if (layout.sidebarFits && drawerOpen) useWindow.setState({ drawerOpen: false });
  }, [layout.sidebarFits, drawerOpen]);

  const paneColumns = fills ? 'col-span-full' : 'col-start-3';
  return (
    <div
      className="relative grid min-h-0 flex-1 grid-rows-[44px_minmax(0,1fr)]"
      style={{ gridTemplateColumns: `auto minmax(0,1fr) ${pane ? `${layout.pane}px` : 'auto'}` }}
    >
      {drawer && (
        <div
          className="absolute inset-0 z-30 bg-scrim"
          onClick={() => useWindow.setState({ drawerOpen: false })}
        />
      )}
      {(docked || drawer) && (
        <div
          style={{ width: sidebarWidth }}
          className={clsx(
            drawer ? 'absolute inset-y-0 left-0 z-30 shadow-pop' : 'relative col-start-1 row-span-full',
            fills && !drawer && 'invisible',
          )}
        >
          <Sidebar key={project} project={project} chat={chat} />
          <Resizer
            label="Chat list width"
            edge="right"
            width={sidebarWidth}
            {...SIDEBAR}
            onResize={setSidebarWidth}
          />
        </div>
      )}

      <div className={clsx('col-start-2 row-start-1', fills && 'invisible')}>
        <Header project={project} chat={chat} sidebarShown={docked} />
      </div>
      <main
        className={clsx(
          'col-start-2 row-start-2 flex min-w-0 flex-col',
          !pane && 'col-end-4',
          fills && 'invisible',
        )}
      >
        <ErrorBoundary key={chat}>
          <ChatColumn project={project} chat={chat} />
        </ErrorBoundary>
      </main>

      <div className={clsx('row-start-1', paneColumns, pane && !fills && 'border-l')}>
        <PaneTabs named={namedTabs} reviewPending={reviewPending} canShrink={layout.paneFits} />
      </div>
      {pane && (
        <div
          className={clsx('relative row-start-2 flex min-w-0 flex-col', paneColumns, !fills && 'border-l')}
        >
          <PaneBody pane={pane} project={project} chat={chat} />
          {!fills && (
            <Resizer
              label="Pane width"
              edge="left"
              width={layout.pane}
              least={LEAST_PANE}
              most={layout.mostPane}
              onResize={pane === 'review' ? setReviewWidth : setPaneWidth}
            />
          )}
        </div>
      )}
    </div>
  );
}

function onWindowResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

function useWidth(
  key: `${'sidebar' | 'pane' | 'review'}Width`,
): [number | undefined, (width?: number) => void] {
  const [width, setWidth] = useState(() => recall(key));
  const resize = (next?: number): void => {
    setWidth(next);
    remember(key, next);
  };
  return [width, resize];
}

/** Opens the review for each new change, and afterwards goes back to the pane that was showing. */
function useReviewPane(chat: string): boolean {
  const review = useChat(chat, reviewOf)?.id;
  useEffect(() => {
    if (review) showPane('review');
    else if (useWindow.getState().pane === 'review') {
      useWindow.setState({ pane: recall('pane') ?? null, paneFills: false });
    }
  }, [review]);
  return review !== undefined;
}

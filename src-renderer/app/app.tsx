import { Unplug } from 'lucide-react';
import { useLayoutEffect, type ReactNode } from 'react';
import { usePreferences } from '../engine/index.ts';
import { Banner, ErrorBoundary, LoadingState } from '../ui/index.ts';
import { setTheme } from '../ui/theme.ts';
import { Toasts } from '../ui/toast.tsx';
import { useWindow } from '../window/window-store.ts';
import { Dialogs } from './dialogs.tsx';
import { DropTarget } from './drop-target.tsx';
import { Frame } from './frame.tsx';
import { useWindowKeys } from './use-window-keys.ts';
import { Welcome } from './welcome.tsx';

export function App(): ReactNode {
  const connected = useWindow((state) => state.connected);
  const { theme } = usePreferences();
  useLayoutEffect(() => setTheme(theme), [theme]);
  useWindowKeys();

  return (
    <DropTarget>
      {!connected && (
        <Banner tone="warning" icon={Unplug}>
          The link to Cass has dropped. This page reconnects by itself while <code>cass serve</code> is
          running.
        </Banner>
      )}
      <ErrorBoundary>
        <Screen />
        <Dialogs />
      </ErrorBoundary>
      <Toasts />
    </DropTarget>
  );
}

function Screen(): ReactNode {
  const ready = useWindow((state) => state.ready);
  const project = useWindow((state) => state.project);
  const chat = useWindow((state) => state.chat);
  if (project && chat) return <Frame project={project} chat={chat} />;
  return ready ? <Welcome /> : <LoadingState />;
}

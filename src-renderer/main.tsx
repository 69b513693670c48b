import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { createRoot } from 'react-dom/client';
import type { Bridge, DesktopBridge, Reply } from '#shared/contract/index.ts';
import { App } from './app/app.tsx';
import { startWindow } from './app/start.ts';
import { queryClient } from './engine/requests.ts';
import { connectWebSocket } from './engine/web-bridge.ts';

declare global {
  interface Window {
    /** Set by Electron's preload script. */
    cass?: DesktopBridge;
  }
}

function parsing(desktop: DesktopBridge): Bridge {
  return {
    ...desktop,
    request: async (name, input) => JSON.parse(await desktop.request(name, input)) as Reply,
  };
}

void startWindow(window.cass ? parsing(window.cass) : connectWebSocket());

createRoot(document.querySelector('#root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      <App />
    </Tooltip.Provider>
  </QueryClientProvider>,
);

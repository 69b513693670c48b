import { app, protocol, session, shell, type WebContents } from 'electron';
import { rendererFile } from '../renderer-files.ts';

/** `npm run dev` swaps in Vite's server. */
export const PAGE_URL = (!app.isPackaged && process.env.CASS_DEV_SERVER) || 'app://cass/';

export function isOwnPage(url: string): boolean {
  return url.startsWith(PAGE_URL);
}

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function servePage(): void {
  protocol.handle('app', async ({ url }) => {
    const { body, ...init } = await rendererFile(new URL(url).pathname);
    return new Response(new Uint8Array(body), init);
  });

  const isAllowed = (permission: string): boolean =>
    ['clipboard-sanitized-write', 'clipboard-read'].includes(permission);
  session.defaultSession.setPermissionRequestHandler((_page, permission, grant) =>
    grant(isAllowed(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
  // Outside macOS the spell checker downloads its dictionaries.
  if (process.platform !== 'darwin') {
    session.defaultSession.setSpellCheckerEnabled(false);
    session.defaultSession.setSpellCheckerLanguages([]);
  }
}

/** The window shows Cass and nothing else. Web and mail links go to the user's own programs. */
export function lockNavigation(page: WebContents): void {
  page.on('will-frame-navigate', (event) => {
    if (event.isMainFrame && event.url === PAGE_URL) return;
    event.preventDefault();
    if (event.isMainFrame) openLink(event.url);
  });
  page.setWindowOpenHandler(({ url }) => {
    openLink(url);
    return { action: 'deny' };
  });
}

function openLink(url: string): void {
  if (/^(https?|mailto):/.test(url) && !isOwnPage(url)) void shell.openExternal(url);
}

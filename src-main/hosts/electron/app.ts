import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu, net } from 'electron';
import type { Engine, Flags } from '../../core/engine.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { schedulerOf } from '../../scheduler/scheduler.ts';
import { adoptLoginEnvironment } from '../../workspace/processes/environment.ts';
import { parseArguments, UsageError, withoutForeignSwitches, type Invocation } from '../arguments.ts';
import { cassHome, createEngine } from '../installation.ts';
import { closeInTime, onStopSignal } from '../lifetime.ts';
import { logStrayErrors, traceOf, writeLog } from '../log.ts';
import { Desktop } from './desktop.ts';
import { versionDetails } from './menu.ts';
import { registerScheme, servePage } from './page.ts';

// Electron would treat a project's `.asar` files as folders. Cass itself is packaged without one.
process.noAsar = true;

// Nothing here may be awaited at the top level: `ready` waits for this module to finish.
start().catch((error: unknown) => {
  console.error(`cass: ${process.env.CASS_DEBUG === '1' ? traceOf(error) : messageOf(error)}`);
  app.exit(error instanceof UsageError ? 2 : 1);
});

async function start(): Promise<void> {
  const args = withoutForeignSwitches(process.argv).slice(process.defaultApp ? 2 : 1);
  const invocation = parseArguments(args);
  const profile = join(cassHome(), 'electron');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);

  if (invocation.command !== 'open') {
    app.dock?.hide();
    return app.exit(await (await import('../cli/cli.ts')).runCli(args));
  }
  // As text, because the second instance's own arguments arrive reordered.
  if (!app.requestSingleInstanceLock({ invocation: JSON.stringify(invocation) })) {
    console.error('Cass is already running, so this goes to the open app.');
    return app.exit(0);
  }
  await runDesktop(invocation);
}

async function runDesktop(invocation: Invocation): Promise<void> {
  const engine = createEngine({
    flags: invocation.flags,
    interactive: true,
    // Chromium's network stack follows the system's proxy and certificates.
    fetch: (input, init) =>
      net.fetch(input instanceof URL ? input.href : input, {
        credentials: 'omit',
        cache: 'no-store',
        ...init,
      }),
  });
  logStrayErrors(engine);
  void adoptLoginEnvironment(engine);
  registerScheme();
  Menu.setApplicationMenu(null);
  app.setAppUserModelId('app.cass.desktop');
  closeBeforeQuit(engine);

  const ready = app.whenReady().then(() => {
    // Only now, or Chromium would replace these handlers with its own.
    onStopSignal(() => app.quit());
    servePage();
    return new Desktop(engine);
  });
  const openLater = (target: Partial<Invocation>): void => {
    void ready
      .then((desktop) => {
        if (target.folder ?? target.flags) checkSameFlags(engine.flags, target.flags ?? {});
        return desktop.open(target);
      })
      .catch((error: unknown) => dialog.showMessageBox({ type: 'error', message: messageOf(error) }));
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    openLater(JSON.parse((data as { invocation: string }).invocation) as Invocation);
  });
  app.on('open-file', (event, folder) => {
    event.preventDefault();
    openLater({ folder });
  });
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });

  await (await ready).open(invocation);
  schedulerOf(engine).start();
  app.on('activate', () => openLater({}));
  writeLog(engine, `Started ${versionDetails()}`);
}

/** Options hold for the whole app. `--read-only` must not be dropped in silence, nor `--trust` inherited. */
function checkSameFlags(running: Flags, wanted: Flags): void {
  const grantsRights = running.trust ?? running.allow ?? running.mode === 'full-access';
  if (Object.keys(wanted).length === 0 && !grantsRights) return;
  if (JSON.stringify(wanted) === JSON.stringify(running)) return;
  throw new UserError('Cass is already running with other options. Quit it, then run the command again.');
}

/** The windows close first, so that none sees the engine go. */
function closeBeforeQuit(engine: Engine): void {
  app.on('will-quit', (event) => {
    event.preventDefault();
    void closeInTime(engine)
      .catch((error: unknown) => writeLog(engine, traceOf(error)))
      .finally(() => app.exit(0));
  });
}

// The page reloads in place as its sources change. A change to main restarts Electron.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, createServer, mergeConfig, type Rolldown } from 'vite';
import { main, preload, renderer } from '../vite.config.ts';
import { provideElectron } from './electron-runtime.ts';

const quiet = { configFile: false, logLevel: 'warn' } as const;

provideElectron();
// This also drops the mark by which `npm run build` would take what follows for its own work.
rmSync('dist/main', { recursive: true, force: true });
await build({ ...preload, ...quiet });
const server = await (await createServer({ ...renderer, ...quiet, server: { host: '127.0.0.1' } })).listen();

let app: ChildProcess | undefined;

async function stop(): Promise<void> {
  if (app?.removeAllListeners('exit').kill()) await once(app, 'exit');
}

async function restart(): Promise<void> {
  await stop();
  app = spawn(process.execPath, [resolve('bin/cass.js'), ...process.argv.slice(2)], {
    cwd: process.env.INIT_CWD,
    env: { ...process.env, CASS_DEV_SERVER: server.resolvedUrls?.local[0] },
    stdio: 'inherit',
  });
  app.on('exit', (status) => process.exit(status ?? 0));
}

let restarts = Promise.resolve();
// Old chunks stay, since the app that is still running may load one as it quits.
const watching = mergeConfig(main, { ...quiet, build: { watch: {}, emptyOutDir: false } });
const watcher = (await build(watching)) as Rolldown.RolldownWatcher;
watcher.on('event', ({ code }) => {
  if (code === 'BUNDLE_END') restarts = restarts.then(restart);
});
process.on('exit', () => app?.kill());

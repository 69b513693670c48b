import { resolve } from 'node:path';
import { provideElectron } from './electron-runtime.ts';
import { run } from './run.ts';

if (process.env.DISPLAY) {
  try {
    provideElectron();
  } catch {
    // The launcher says so, and serves a browser instead.
  }
}
// npm moves to the package's folder, but a relative DIR is meant from where it was typed.
process.exit(
  await run([process.execPath, resolve('bin/cass.js'), ...process.argv.slice(2)], process.env.INIT_CWD),
);

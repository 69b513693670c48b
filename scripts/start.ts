import { delimiter, resolve } from 'node:path';
import { provideElectron } from './electron-runtime.ts';
import { run } from './run.ts';

if (process.env.DISPLAY) {
  try {
    provideElectron();
  } catch {
    // The launcher says so, and serves a browser instead.
  }
}

// The agent's commands inherit this environment, and must not find Cass's own tools before the user's.
process.env.PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !/node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder))
  .join(delimiter);
for (const name of Object.keys(process.env)) {
  if (/^npm_(package_|lifecycle_|config_local_prefix)/.test(name)) delete process.env[name];
}

// npm moves to the package's folder, but a relative DIR is meant from where it was typed.
process.exit(
  await run([process.execPath, resolve('bin/cass.js'), ...process.argv.slice(2)], process.env.INIT_CWD),
);

#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';

const cli = new URL('../dist/main/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Cass is not built yet. Run `npm ci && npm run build` in its folder.');
  process.exit(1);
}
module.enableCompileCache?.();
await import(cli.href);

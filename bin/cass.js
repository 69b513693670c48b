#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';

const cli = '../dist/main/cli.cjs';
if (!existsSync(new URL(cli, import.meta.url))) {
  console.error('Cass is not built yet. Run `npm ci && npm run build` in its folder.');
  process.exit(1);
}
module.enableCompileCache?.();
module.createRequire(import.meta.url)(cli);

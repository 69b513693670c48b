// Usage: build.ts [main] [preload] [renderer]. A part whose sources have not changed is skipped.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const COMMON = [
  'src-shared',
  'package.json',
  'package-lock.json',
  'vite.config.ts',
  'tsconfig.json',
  'scripts',
];
const SOURCES = {
  main: ['src-main', 'testing'],
  preload: ['src-main/hosts/electron'],
  renderer: ['src-renderer'],
};
type Part = keyof typeof SOURCES;

function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

function fingerprint(part: Part): string {
  const hash = createHash('sha256');
  for (const file of [...COMMON, ...SOURCES[part]].flatMap(filesIn)) {
    if (!file.endsWith('.test.ts')) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

async function buildPart(part: Part): Promise<void> {
  const stamp = join('dist', part, '.sources');
  const sources = fingerprint(part);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) return;

  const started = performance.now();
  const [{ build }, configs] = await Promise.all([import('vite'), import('../vite.config.ts')]);
  await build({ ...configs[part], configFile: false, logLevel: 'warn' });
  writeFileSync(stamp, sources);
  // Not on stdout, which `npm pack` keeps for the tarball's name.
  console.error(`Built ${part} in ${((performance.now() - started) / 1000).toFixed(1)} s`);
}

const named = process.argv.slice(2);
for (const part of Object.keys(SOURCES) as Part[]) {
  if (named.length === 0 || named.includes(part)) await buildPart(part);
}

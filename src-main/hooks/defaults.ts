import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile } from '../settings/json-file.ts';
import type { HookEntry } from './config.ts';

const RUFF: HookEntry[] = [
  { command: 'ruff format {path}', name: 'format', glob: '*.py' },
  { command: 'ruff check --fix {path}', name: 'lint', glob: '*.py' },
];

/** `marker` matches the name of a file in the project's root, and `dependency` a package in package.json. */
const TOOLS: { marker: RegExp; dependency?: string; hooks: HookEntry[] }[] = [
  { marker: /^(?:pyproject\.toml|\.?ruff\.toml|requirements.*\.txt|.*\.py)$/, hooks: RUFF },
  {
    marker: /^(?:\.prettierrc|prettier\.config\.)/,
    dependency: 'prettier',
    hooks: [
      {
        command: 'npx --no -- prettier --write --ignore-unknown {path}',
        name: 'prettier',
        glob: '*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,css,scss,html,json,md,yaml,yml}',
      },
    ],
  },
  {
    marker: /^biome\.jsonc?$/,
    hooks: [
      {
        command: 'npx --no -- biome check --write --no-errors-on-unmatched {path}',
        name: 'biome',
        glob: '*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,css,json}',
      },
    ],
  },
  { marker: /^go\.(?:mod|work)$/, hooks: [{ command: 'gofmt -w {path}', name: 'gofmt', glob: '*.go' }] },
  {
    marker: /^[._]clang-format$/,
    hooks: [{ command: 'clang-format -i {path}', name: 'clang-format', glob: '*.{c,cc,cpp,cxx,h,hh,hpp}' }],
  },
];

/** Hooks for the formatters and linters that a project shows signs of, or else for ruff. */
export function defaultHooks(root: string): HookEntry[] {
  const names = readdirSync(root);
  const manifest = readTextFile(join(root, 'package.json')) ?? '';
  const found = TOOLS.filter(
    ({ marker, dependency }) =>
      names.some((name) => marker.test(name)) || (dependency && manifest.includes(`"${dependency}"`)),
  );
  const hooks = [...found.flatMap((tool) => tool.hooks), ...rustHooks(root)];
  return hooks.length > 0 ? hooks : RUFF;
}

/** Given one file, rustfmt does not look up the crate's edition. */
function rustHooks(root: string): HookEntry[] {
  const manifest = readTextFile(join(root, 'Cargo.toml'));
  if (manifest === undefined) return [];
  const edition = /^edition\s*=\s*["'](\d{4})/m.exec(manifest)?.[1] ?? '2021';
  return [{ command: `rustfmt --edition ${edition} {path}`, name: 'rustfmt', glob: '*.rs' }];
}

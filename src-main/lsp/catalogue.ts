import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, extname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import type { Engine } from '../core/engine.ts';
import type { Project } from '../core/project.ts';
import { readJsonFile } from '../settings/json-file.ts';
import { findProgram } from '../workspace/processes/environment.ts';

export interface ServerSpec {
  id: string;
  /** The protocol's language id for each extension. */
  languages: Record<string, string>;
  /** Each is a program and its arguments. The first that is installed is used. */
  commands: string[][];
  /** The server's real checks read the disk, so it cannot judge a proposal. */
  savedOnly?: boolean;
  initializationOptions?: unknown;
  install: string;
}

const BUILT_IN: ServerSpec[] = [
  {
    id: 'typescript',
    languages: {
      '.ts': 'typescript',
      '.mts': 'typescript',
      '.cts': 'typescript',
      '.tsx': 'typescriptreact',
      '.js': 'javascript',
      '.mjs': 'javascript',
      '.cjs': 'javascript',
      '.jsx': 'javascriptreact',
    },
    commands: [
      ['tsc', '--lsp', '--stdio'],
      ['typescript-language-server', '--stdio'],
      ['tsgo', '--lsp', '--stdio'],
    ],
    initializationOptions: { disableAutomaticTypingAcquisition: true },
    install: 'Install TypeScript 7, or typescript-language-server for earlier versions.',
  },
  {
    id: 'python',
    languages: { '.py': 'python', '.pyi': 'python' },
    commands: [['pyright-langserver', '--stdio'], ['basedpyright-langserver', '--stdio'], ['pylsp']],
    install: 'Install pyright.',
  },
  { id: 'go', languages: { '.go': 'go' }, commands: [['gopls']], install: 'Install gopls.' },
  {
    id: 'rust',
    languages: { '.rs': 'rust' },
    commands: [['rust-analyzer']],
    savedOnly: true,
    install: 'Run: rustup component add rust-analyzer',
  },
  {
    id: 'c',
    languages: {
      '.c': 'c',
      '.h': 'cpp',
      '.cc': 'cpp',
      '.cpp': 'cpp',
      '.cxx': 'cpp',
      '.hh': 'cpp',
      '.hpp': 'cpp',
    },
    commands: [['clangd']],
    install: 'Install clangd.',
  },
];

const PROJECT_BINS = ['node_modules/.bin', '.venv/bin', '.venv/Scripts'];
const SUFFIXES = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];

/** The user's own servers come first, and replace a built-in one of the same name. */
export function serverSpecs(engine: Engine): ServerSpec[] {
  const path = join(engine.home, 'language-servers.json');
  const own = readJsonFile(path, () => {
    const server = z.strictObject({
      command: z.string().min(1),
      args: z.array(z.string()).default([]),
      extensions: z.array(z.string().min(1)).min(1),
      languageId: z.string().optional(),
      savedOnly: z.boolean().optional(),
      initializationOptions: z.unknown().optional(),
    });
    return z.strictObject({
      version: z.literal(1).optional(),
      servers: z.record(z.string(), server.nullable()),
    });
  })?.servers;
  if (!own) return BUILT_IN;

  const specs = Object.entries(own).flatMap(([id, entry]): ServerSpec[] => {
    if (!entry) return [];
    const { command, args, extensions, languageId, ...rest } = entry;
    const known = BUILT_IN.find((spec) => spec.id === id)?.languages;
    const languages = extensions
      .map((extension) => extension.toLowerCase().replace(/^\*?\.?/, '.'))
      .map((extension): [string, string] => [extension, languageId ?? known?.[extension] ?? id]);
    const install = `Install ${command}, or correct ${path}.`;
    return [
      { ...rest, id, languages: Object.fromEntries(languages), commands: [[command, ...args]], install },
    ];
  });
  return [...specs, ...BUILT_IN.filter(({ id }) => !(id in own))];
}

export function languageOf(spec: ServerSpec, path: string): string | undefined {
  return spec.languages[extname(path).toLowerCase()];
}

/** The command with its program's full path. The project's own copy of a program comes before the PATH's. */
export function findCommand(
  project: Project,
  spec: ServerSpec,
  env: NodeJS.ProcessEnv,
): string[] | undefined {
  const roots = [...new Set([project.root, project.origin.root])];
  const folders = roots.flatMap((root) => PROJECT_BINS.map((bin) => join(root, bin))).filter(existsSync);
  for (const [name = '', ...args] of spec.commands) {
    const names = SUFFIXES.map((suffix) => name + suffix);
    const program = isAbsolute(name)
      ? names.find(existsSync)
      : (folders.flatMap((folder) => names.map((each) => join(folder, each))).find(existsSync) ??
        names.map((each) => findProgram(each, env)).find(Boolean));
    if (program && (name !== 'tsc' || hasLanguageServer(program))) return [program, ...args];
  }
  return undefined;
}

/** `tsc --lsp` came with TypeScript 7. Nothing may run before it is trusted, so the manifest is asked. */
function hasLanguageServer(tsc: string): boolean {
  const manifests = [
    join(dirname(realpathSync(tsc)), '../package.json'),
    join(dirname(tsc), '../typescript/package.json'),
    join(dirname(tsc), 'node_modules/typescript/package.json'),
  ];
  const manifest = manifests.find(existsSync);
  return (
    manifest !== undefined && Number(/"version":\s*"(\d+)/.exec(readFileSync(manifest, 'utf8'))?.[1]) >= 7
  );
}

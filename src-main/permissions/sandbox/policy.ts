import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../../core/project.ts';
import { statPath } from '../../workspace/files.ts';
import { git } from '../../workspace/git.ts';
import { isInside, resolvePath } from '../../workspace/paths.ts';
import { ripgrep } from '../../workspace/ripgrep.ts';
import { PROTECTED_NAMES, homeFolder, skillFolders } from '../places.ts';
import { holdsToken, isSecret, SECRET_GLOBS } from '../secrets.ts';

/** Under the home folder. */
const CREDENTIALS = [
  '.ssh',
  '.gnupg',
  '.aws',
  '.azure',
  '.kube',
  '.docker',
  '.password-store',
  '.terraform.d',
  '.netrc',
  '.npmrc',
  '.pypirc',
  '.pgpass',
  '.git-credentials',
  '.vault-token',
  '.env',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.m2/settings.xml',
  '.config/github-copilot',
  '.local/share/opencode/auth.json',
  '.gemini',
  '.cache/huggingface/token',
  '.config/gh',
  '.config/gcloud',
  '.config/git/credentials',
  '.config/op',
  '.config/rclone',
  '.config/google-chrome',
  '.config/chromium',
  '.mozilla',
  '.local/share/keyrings',
  '.cass',
  '.yaac',
  '.claude',
  '.claude.json',
  '.codex',
  '.bash_history',
  '.zsh_history',
  'Library/Keychains',
  'Library/Cookies',
];

/** Inside a git folder: what names a program to run, or another folder to take that from. */
const GIT_SETTINGS = ['config', 'config.worktree', 'hooks', 'commondir', 'worktrees'];
/** Installed packages hold certificates and test keys that are no secret, and that programs need. */
const PACKAGE_FOLDERS = ['node_modules', 'site-packages'];

/** Real paths. Everything else is readable and not writable. Where two overlap, the deeper one holds. */
export interface Policy {
  workspace: string;
  temporary: string;
  /** Writable, but not to be moved or replaced. */
  gitFolders: string[];
  readOnly: string[];
  hidden: string[];
}

/** Go and uv refuse to work when their caches, which are in the home folder, are read-only. */
export function temporaryVariables(folder: string): string[] {
  return [`TMPDIR=${folder}`, `GOCACHE=${folder}/go-build`, `UV_CACHE_DIR=${folder}/uv`];
}

export async function policyFor(project: Project, temporary: string, signal: AbortSignal): Promise<Policy> {
  const { root, engine, origin } = project;
  const real = (path: string): string => resolvePath(root, path);
  const [{ secrets, gitFolders }, hooks] = await Promise.all([
    scan(root, signal),
    ownHooksFolder(project, signal),
  ]);
  // The scan skips links. A folder named `.env` is a Python environment.
  const secretLinks = ['.env', '.env.local'].filter((name) => statPath(join(root, name))?.isFile());
  const credentials = CREDENTIALS.map((name) => join(homeFolder(engine), name));
  return {
    workspace: root,
    temporary,
    gitFolders,
    readOnly: [
      ...gitFolders.flatMap((folder) => GIT_SETTINGS.map((name) => join(folder, name))),
      // In a worktree, `.git` is a file that points into the origin's.
      ...(gitFolders.includes(join(root, '.git'))
        ? []
        : ['.git', join(origin.root, '.git')].filter((path) => existsSync(real(path)))),
      ...hooks,
      ...PROTECTED_NAMES,
      engine.docs,
      ...skillFolders(engine),
    ].map(real),
    hidden: [engine.home, ...credentials, ...secrets, ...secretLinks]
      .map(real)
      .filter((path) => path !== root),
  };
}

/** A repository may keep its hooks in any folder. */
async function ownHooksFolder({ root, engine }: Project, signal: AbortSignal): Promise<string[]> {
  const args = ['config', '--local', '--includes', '--type=path', '--get', 'core.hooksPath'];
  // It fails when there is no such setting, no repository or no git.
  const folder = await git(root, args, { env: engine.env, signal }).catch(() => '');
  return [resolvePath(root, folder.trim())].filter((path) => path !== root && isInside(root, path));
}

async function scan(root: string, signal: AbortSignal): Promise<{ secrets: string[]; gitFolders: string[] }> {
  const secrets: string[] = [];
  const gitFolders: string[] = [];
  const globs = [
    ...SECRET_GLOBS,
    '.git/',
    '**/.git/**/config',
    '**/.git/config',
    '!**/.git/**/objects',
    ...PACKAGE_FOLDERS.map((name) => `!${name}`),
  ];
  const args = ['--files', '--null', '--no-ignore', ...globs.map((glob) => `--iglob=${glob}`)];
  await ripgrep(args, { cwd: root, separator: '\0', signal }, (found) => {
    const path = join(root, found);
    if (isSecret(found) || holdsToken(path)) secrets.push(path);
    else if (existsSync(join(dirname(path), 'HEAD'))) gitFolders.push(dirname(path));
    return true;
  });
  return { secrets, gitFolders };
}

import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { isSecret } from '../permissions/secrets.ts';
import { gitDiffPath } from '../workspace/editing/parse-patch.ts';
import { git, unquoteGitPath } from '../workspace/git.ts';
import { countLines } from '../workspace/lines.ts';
import { displayPath, isInside, resolvePath } from '../workspace/paths.ts';

const OUTPUT_LIMIT = 2 * 1024 * 1024;
const DEFAULT_COMMITS = 20;
const DEFAULT_BLAME_LINES = 200;
/** Fixed, so that no setting can change how a file's section starts. */
const PATCH = [
  '--stat',
  '--patch',
  '--relative',
  '--no-renames',
  '--no-color',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

const input = z.object({
  action: z.enum(['status', 'log', 'diff', 'show', 'blame']),
  revision: z.string().optional(),
  path: z.string().optional(),
  staged: z.boolean().optional(),
  offset: z.number().optional(),
  limit: z.number().optional(),
});

export default defineTool({
  name: 'git_history',
  description:
    'Read git without the shell. revision is a commit or a range (main..HEAD). offset and limit count commits in log, lines in blame.',
  input,
  listing: 'roomy',
  effect: 'read',
  paths: ({ path = '.' }) => [path],

  async run(request, { chat, signal }) {
    const { root } = chat.project;
    const path = resolvePath(root, request.path ?? '.');
    if (!isInside(root, path))
      throw new UserError('git_history reads only this project. Give a path inside it.');
    const guarded = chat.access !== 'full-access';
    if (guarded && request.action === 'blame' && isSecret(path))
      throw new UserError(
        `${request.path} may hold secrets, so its lines are not shown. Ask for it with read_file.`,
      );

    const options = { env: await commandEnvironment(chat.engine), signal, limit: OUTPUT_LIMIT };
    // Outside a work tree, `git diff` would compare any two paths on the disk.
    if ((await git(root, ['rev-parse', '--is-inside-work-tree'], options)).trim() !== 'true')
      throw new UserError('This project is not in a git work tree.');
    const args = ['--literal-pathspecs', ...argumentsFor(request), '--', displayPath(root, path)];
    const output = await git(root, args, options);
    if (output === '') return { text: 'Nothing to show.', summary: 'nothing' };
    const note = Buffer.byteLength(output) > OUTPUT_LIMIT ? '\n[The rest is left out. Give a path.]' : '';
    return {
      text: (guarded ? withoutSecrets(output) : output).trimEnd() + note,
      summary: count(countLines(output), 'line'),
    };
  },
});

function argumentsFor({ action, revision, staged, offset = 0, limit = 0 }: z.infer<typeof input>): string[] {
  const commits = revision?.trim() ? [onlyCommits(revision.trim())] : [];
  const [start = 0, most = 0] = [offset, limit].map((value) => Math.min(1e9, Math.max(0, Math.floor(value))));
  switch (action) {
    case 'status':
      return ['-c', 'status.relativePaths=true', 'status', '--short', '--branch'];
    case 'log':
      return [
        'log',
        '--format=%h %as %an%d: %s',
        `--skip=${start}`,
        `--max-count=${most || DEFAULT_COMMITS}`,
        ...commits,
      ];
    case 'diff':
      return ['diff', ...PATCH, ...(staged ? ['--cached'] : []), ...commits];
    case 'show':
      return ['show', '--format=medium', '--diff-merges=first-parent', ...PATCH, ...commits];
    case 'blame':
      return [
        'blame',
        '--no-ignore-revs-file',
        '--date=short',
        `-L${start || 1},+${most || DEFAULT_BLAME_LINES}`,
        ...commits,
      ];
  }
}

/** A blob, a tree or `commit:path` would show contents with no path to judge them by, and `-x` is an option. */
function onlyCommits(revision: string): string {
  const parts = revision.split(/(\.{2,3})/);
  if (parts.length > 3 || parts.some((part) => /^[-^]|[:\s\0]/.test(part)))
    throw new UserError(
      `"${revision}" is not a commit or a range. Use a form such as HEAD~2 or main..HEAD, and put a file in path.`,
    );
  return parts.map((part, index) => (index === 1 ? part : `${part || 'HEAD'}^{commit}`)).join('');
}

function withoutSecrets(output: string): string {
  return output
    .split(/(?<=\n)(?=diff --(?:git|cc|combined) )|(?<=\n)(?=commit [\da-f]{40})/)
    .map((section) => {
      const [header] = /^diff --[^\n]*/.exec(section) ?? [];
      if (!header) return section;
      const path = header.startsWith('diff --git ')
        ? gitDiffPath(header)
        : unquoteGitPath(header.replace(/^diff --\w+ /, ''));
      return isSecret(path) ? `${header}\n[May hold secrets, so its contents are left out.]\n` : section;
    })
    .join('');
}

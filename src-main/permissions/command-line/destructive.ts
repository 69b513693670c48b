import { programName, withoutQuoting } from './words.ts';

type Check = (args: string[]) => string | false;

const DELETES_TREE = 'It deletes folders with everything in them.';
const DISCARDS_WORK = 'It discards uncommitted work.';
const ERASES = 'It erases data for good.';
const GIT_OPTIONS_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

/** Short options may be bundled, and long ones cut short. */
function has(args: string[], letters: string, ...names: string[]): boolean {
  return args.some((arg) => {
    if (/^-[a-z]+$/i.test(arg)) return letters.split('').some((letter) => arg.includes(letter));
    const [name = ''] = arg.split('=');
    return name.length > 2 && names.some((full) => full.startsWith(name));
  });
}

/** Whether `git checkout` is given files to overwrite, and not only a branch to go to. */
function namesFiles(args: string[]): boolean {
  if (has(args, 'bBt', '--orphan', '--track')) return false;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  return operands.length > 1 || /^\.|[/*]$|\D\.[a-z]\w*$/i.test(operands[0] ?? '');
}

const GIT: Record<string, Check> = {
  push: (args) =>
    (has(args, 'fd', '--force-with-lease', '--delete', '--mirror', '--prune') ||
      args.some((arg) => /^[+:]./.test(arg))) &&
    'It overwrites or deletes history on the remote.',
  reset: (args) => has(args, '', '--hard') && DISCARDS_WORK,
  clean: (args) => !has(args, 'n', '--dry-run') && 'It deletes untracked files.',
  checkout: (args) => (has(args, 'f', '--force') || args.includes('--') || namesFiles(args)) && DISCARDS_WORK,
  rm: (args) => has(args, 'f', '--force') && !has(args, 'n', '--cached', '--dry-run') && DISCARDS_WORK,
  switch: (args) => has(args, 'f', '--force', '--discard-changes') && DISCARDS_WORK,
  restore: (args) => (!has(args, 'S', '--staged') || has(args, 'W', '--worktree')) && DISCARDS_WORK,
  stash: ([action]) => (action === 'drop' || action === 'clear') && 'It deletes stashed work.',
  branch: (args) =>
    (has(args, 'D') || (has(args, 'd', '--delete') && has(args, 'f', '--force'))) &&
    'It deletes a branch that may not be merged.',
  worktree: (args) => args[0] === 'remove' && has(args, 'f', '--force') && DISCARDS_WORK,
  reflog: ([action]) =>
    (action === 'expire' || action === 'delete') && "It deletes git's record of lost commits.",
  'update-ref': (args) => has(args, 'd') && 'It deletes a branch that may not be merged.',
  'filter-branch': () => 'It rewrites history.',
  'filter-repo': () => 'It rewrites history.',
};

const removal: Check = (args) => {
  // PowerShell's options are words, and these have an R in them.
  const options = args.filter(
    (arg) => !/^-(?:force|literalpath|erroraction|filter|verbose|confirm)$/i.test(arg),
  );
  if (has(options, 'rR', '--recursive') || args.some((arg) => arg.toLowerCase() === '/s'))
    return DELETES_TREE;
  return args.some((arg) => /(?:^|[/\\])\*$/.test(arg)) && 'It deletes every file in a folder.';
};
const removesVolumes: Check = (args) =>
  ((args.includes('down') && has(args, 'v', '--volumes')) ||
    (args.includes('prune') && has(args, '', '--volumes')) ||
    (args[0] === 'volume' && /^(?:rm|remove|prune)$/.test(args[1] ?? ''))) &&
  ERASES;
const removesInfrastructure: Check = (args) =>
  (args.includes('destroy') || (args.includes('apply') && args.includes('-destroy'))) && ERASES;
const removesEach: Check = (args) =>
  args.some((arg) => arg === '-delete' || programName(arg) === 'rm') && 'It deletes every file that matches.';
const changesOwnership: Check = (args) =>
  has(args, 'R', '--recursive') && 'It changes the rights of a whole folder.';

const PROGRAMS: Record<string, Check> = {
  rm: removal,
  rd: removal,
  rmdir: removal,
  del: removal,
  erase: removal,
  ri: removal,
  'remove-item': removal,
  rimraf: () => DELETES_TREE,
  find: removesEach,
  xargs: removesEach,
  rsync: (args) => args.some((arg) => /^--del(?:$|ete)/.test(arg)) && 'It deletes files at the destination.',
  dd: (args) => args.some((arg) => /^of=\/dev\/(?!null$)/.test(arg)) && ERASES,
  docker: removesVolumes,
  'docker-compose': removesVolumes,
  podman: removesVolumes,
  terraform: removesInfrastructure,
  tofu: removesInfrastructure,
  dropdb: () => ERASES,
  mkfs: () => ERASES,
  shred: () => ERASES,
  wipefs: () => ERASES,
  chmod: changesOwnership,
  chown: changesOwnership,
  git(args) {
    const at = args.findIndex(
      (arg, index) => !arg.startsWith('-') && !GIT_OPTIONS_WITH_VALUE.includes(args[index - 1] ?? ''),
    );
    return check(GIT, args[at] ?? '', args.slice(at + 1));
  },
};
const MENTION = new RegExp(`\\b(${Object.keys(PROGRAMS).join('|')})\\b`, 'i');

function check(table: Record<string, Check>, name: string, args: string[]): string | false {
  return Object.hasOwn(table, name) && (table[name]?.(args) ?? false);
}

/** What a command would destroy, in a sentence. A short list of well-known operations, not a proof of safety. */
export function harmOf([program, ...args]: string[]): string | undefined {
  return check(PROGRAMS, programName(program).replace(/^mkfs\..*/, 'mkfs'), args) || undefined;
}

/** A line for which this is false needs no parse to be found harmless. */
export function mayDoHarm(line: string): boolean {
  return MENTION.test(withoutQuoting(line));
}

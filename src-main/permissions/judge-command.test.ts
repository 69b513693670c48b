import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { judgeCommand } from './judge-command.ts';
import { saveRule } from './rules.ts';

/** Lines are only judged here. Nothing runs unless a test says so. */
async function judgeWith({ mode = 'workspace-edit', allow = [], ask = [], deny = [], ...options }) {
  const cass = await startCass({
    flags: { mode, allow },
    files: { '.env': 'K=1', 'src/a.ts': '', 'keys/a.pem': '' },
    ...options,
  });
  for (const pattern of ask) saveRule(cass.chat, { verdict: 'ask', pattern, scope: 'project' });
  for (const pattern of deny) saveRule(cass.chat, { verdict: 'deny', pattern, scope: 'project' });
  const judge = (line) => judgeCommand(cass.chat, line, 'none');
  const expectAll = async (kind, lines) => {
    const verdicts = await Promise.all(lines.map(judge));
    const kindOf = (verdict) => (verdict.question?.destructive ? 'destructive' : verdict.kind);
    expect(Object.fromEntries(lines.map((line, index) => [line, kindOf(verdicts[index])]))).toEqual(
      Object.fromEntries(lines.map((line) => [line, kind])),
    );
  };
  return { cass, judge, expectAll };
}

describe.skipIf(process.platform === 'win32')('allow rules', () => {
  const allow = [
    'git status',
    'npm test',
    'echo',
    'cat *',
    'grep:*',
    'find',
    'env',
    'bash',
    'xargs',
    'test',
    'printf',
    'CI=1 npm run e2e',
  ];

  it('cover lines made only of allowed commands', async () => {
    const { expectAll } = await judgeWith({ allow });
    await expectAll('allow', [
      'git status',
      `npm test ${'src/a.ts "b c" '.repeat(100)}`,
      '  git   status -s ',
      `'git' "status"`,
      'git status && npm test -- --run',
      'npm test 2>&1 | grep -v "a; b"',
      'npm test >/dev/null 2>&1',
      'cd src && npm test',
      'timeout 60 npm test',
      '(git status; echo $)'.replace('$', 'a'),
      'npm test # all',
      'npm test \\\n  --run',
      'git status\nnpm test\n',
      'cat src/*.ts',
      'grep -rn process.env src',
      'grep /api/ src/a.ts',
      'find . -name "*.ts"',
      'CI=1 npm run e2e',
      `echo '$(touch m)'`,
      'cat < src/a.ts',
      'cat .env.example',
      'echo HEAD~1 @{u}',
      'NODE_ENV=test NO_COLOR=1 npm test',
      'npm test; echo "exit: $?"',
      'find . -name "*.ts" -not -path "./.git/*"',
      'grep -rn a . --exclude-dir=.git',
      String.raw`test -f src/a.ts && printf '%s\n' yes`,
      `echo "$(cat <<'EOF'\nFix "it" (again)\n\nIt's done.\nEOF\n)" && git status`,
    ]);
  });

  it('never carry another command along', async () => {
    const { expectAll } = await judgeWith({ allow });
    await expectAll('ask', [
      'git status && touch m',
      'git status; touch m',
      'git status | touch m',
      'git status\ntouch m',
      'git status $(touch m)',
      'git status `touch m`',
      'git status & touch m',
      'echo <(touch m)',
      'echo "${x:-$(touch m)}"',
      'echo a\n\\touch m',
      'cat <<E\n`touch m`\nE',
      'git statuses',
      'git stash',
      './git status',
      'PATH=. git status',
      'export PATH=.; git status',
      'X=1; git status',
      'env touch m',
      'bash -c "touch m"',
      'echo m | xargs touch',
      'find . -exec touch m \\;',
      'git() { touch m; }; git status',
      'echo "unclosed',
      'timeout 5 touch m',
      'echo $X',
      'echo $((x))',
      'for f in a; do echo a; done',
      'git status > /dev/null touch',
      'NODE_ENV=production npm test',
      'CI=1 NODE_OPTIONS=--import=./a npm test',
      'CI=1 env touch m',
      `test -v 'a[$(touch m)]'`,
      'printf -v PATH .',
      'printf %n PATH',
      'echo $(touch m)$?',
      `echo "$(cat <<EOF\n$(touch m)\nEOF\n)"`,
      `echo "$(cat <<'EOF'\nEOF\ntouch m\nEOF\n)"`,
      `echo "$(cat <<'EOF'\n)"; touch m; "\nEOF\n)"`,
      `echo "$(cat <<'EOF'\na\nEOF\n)"; touch m`,
      `echo # "$(cat <<'EOF'\ntouch m\nEOF\n)"`,
    ]);
  });

  it('do not reach secret, protected or outside files, or write without review', async () => {
    const { cass, expectAll, judge } = await judgeWith({ allow });
    symlinkSync(cass.outside, join(cass.root, 'link'));
    await expectAll('ask', [
      'echo x > ../OUT/f',
      'echo x >> link/f',
      'echo x > f',
      'echo x &> f',
      'echo x >& f',
      'cat .env',
      'cat < .env',
      'cat .e*',
      'cat keys/*',
      'cat .e"n"v',
      'cat .{e,f}nv',
      'cat ../OUT/f',
      'cat link/f',
      'cd .. && npm test',
      'cd && npm test',
      'cd src; cat ../.env',
      'cat .git/config',
      'npm test --out=../OUT/f',
      'grep a src --exclude-from=.env',
      'find ../OUT -name f',
      `cat "$(cat <<'EOF'\n.env\nEOF\n)"`,
    ]);
    expect((await judge('echo x > link/f')).question.reason).toBe(
      `It names ${cass.outside}/f, which is outside the project.`,
    );
  });

  it.each([
    ['npm test -- --run', ['npm test']],
    ['npm run build && ls -la | wc -l', ['npm run build', 'ls', 'wc']],
    ['cd src && python -m pytest -x', ['python -m pytest']],
    [`node -e 'console.log("a b")'`, [`node -e 'console.log("a b")'`]],
    ['git -C src log', ['git -C src log']],
    ['CI=1 make check V=1', ['CI=1 make check']],
    ['sudo make install', ['sudo make install']],
    ['rm src/a.ts', ['rm src/a.ts']],
    ['echo $(date)', []],
    ['rm -r src', []],
  ])('are suggested for %s', async (line, patterns) => {
    const { cass, judge } = await judgeWith({});
    expect((await judge(line)).question.patterns).toEqual(patterns);
    for (const pattern of patterns) saveRule(cass.chat, { verdict: 'allow', pattern, scope: 'chat' });
    expect((await judge(line)).kind).toBe(patterns.length > 0 ? 'allow' : 'ask');
  });

  it('allow no composition of an allowed command with another, and a deny rule always finds its command', async () => {
    const allowing = await judgeWith({ allow: ['ok'] });
    const denying = await judgeWith({ mode: 'full-access', deny: ['bad'] });
    const forms = [
      'ok; §',
      '§; ok',
      'ok && §',
      'ok || §',
      'ok | §',
      'ok |& §',
      'ok & §',
      'ok\n§',
      'ok # c\n§',
      '( § )',
      '{ §; }',
      'ok $( § )',
      'ok "$( § )"',
      'ok <( § )',
      'ok > >( § )',
      'X=$( § ) ok',
      'ok <<< $( § )',
      'if ok; then §; fi',
      'while ok; do §; done',
      'ok ${x:-$( § )}',
    ];
    const inner = fc.constantFrom(
      'bad',
      '\\bad',
      'b"a"d x',
      'X=1 bad',
      'env bad',
      'ok `bad`',
      'sh -c bad',
      'b\\\nad',
      'time bad',
    );
    const line = fc
      .tuple(inner, fc.array(fc.constantFrom(...forms), { minLength: 1, maxLength: 4 }))
      .map(([start, steps]) => steps.reduce((text, form) => form.replace('§', () => text), start));
    await fc.assert(
      fc.asyncProperty(line, async (text) => {
        expect((await allowing.judge(text)).kind).toBe('ask');
        expect((await denying.judge(text)).kind).toBe('deny');
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  it('agree with real bash on whatever they allow', async () => {
    const { cass, judge } = await judgeWith({ allow: ['ok'], files: {} });
    const token = fc.constantFrom(
      ...'ok,ok, ok,bad,bad, , , ,\n,\n,\\,\\\n,;,&,|,#,",\',`,$,(,),{,},<,>,!,=,\t,\r,\u00a0,-,2,*'.split(
        ',',
      ),
    );
    const lines = fc.sample(fc.array(token, { minLength: 1, maxLength: 7 }), {
      seed: 3,
      numRuns: 5000,
    });
    const allowed = [];
    for (const line of new Set(lines.map((tokens) => `ok ${tokens.join('')}`)))
      if ((await judge(line)).kind === 'allow') allowed.push(line);
    expect(allowed.length).toBeGreaterThan(100);

    // No program is on this PATH, so bash reports anything but `ok` as not found.
    const script = `PATH=/nowhere; ok() { :; }; while IFS= read -rd '' line; do
      case $(eval "$line" 2>&1 </dev/null) in *'not found'*) printf '%q\\n' "$line";; esac; done`;
    const { stdout } = spawnSync('bash', ['--norc', '-c', script], {
      cwd: cass.root,
      input: `${allowed.join('\0')}\0`,
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    expect(stdout).toBe('');
    expect(readdirSync(cass.root)).toEqual([]);
  });
});

describe.skipIf(process.platform === 'win32')('deny and ask rules', () => {
  it('hold in full access, through prefixes, wrappers and spellings', async () => {
    const { expectAll } = await judgeWith({
      mode: 'full-access',
      allow: ['git'],
      deny: ['git push'],
      ask: ['git tag *'],
    });
    await expectAll('deny', [
      'git push',
      'X=1 git push',
      'env -i X=1 git push',
      '/usr/bin/GIT push',
      'git -C src push',
      'g"i"t pu\\sh',
      'sudo -u a git push',
      `bash -lc 'ls && git push'`,
      'eval git push',
      'echo git push | sh',
      'ls | xargs -n1 git push',
      'git tag t; git push',
      'git push "',
      `sh -c "sh -c 'git push'"`,
    ]);
    await expectAll('ask', [
      'X=1 git tag t',
      'env git tag t',
      '$GIT push',
      'git $(echo push)',
      'echo "unclosed',
    ]);
    await expectAll('allow', [
      'git status',
      'git stash push',
      'git commit -m push',
      'echo git push',
      'git log $X',
      'for f in *; do echo $f; done',
      `cat <<'E'\ngit push\nE`,
      'timeout 9 ls $X *.ts',
      'find . -exec ls {} +',
    ]);
  });

  it('are not carried past by --yes when in doubt', async () => {
    const { expectAll } = await judgeWith({ mode: 'full-access', deny: ['git push'], interactive: false });
    await expectAll('deny', ['$GIT push']);
  });
});

describe.skipIf(process.platform === 'win32')('destructive operations', () => {
  const destructive = [
    'rm -rf src',
    'rm -f -R src',
    'rm src --recursive',
    'rm --rec src',
    '\\rm -r src',
    'ls && sudo rm -rf "a;b"',
    `sh -c 'rm -r src'`,
    'rm > /dev/null -r src',
    'git push -f',
    'git push origin +main',
    'git push --force-with-lease',
    'git push origin :old',
    'git -C src reset --hard',
    'git clean -fd',
    'git checkout -- .',
    'git restore a',
    'git stash drop',
    'git branch -D a',
    'find . -delete',
    'find . -exec rm {} +',
    'ls | xargs rm',
    'npx rimraf src',
    'chmod -R 777 .',
    'echo $(rm -r src)',
    'rm -f src/*',
    'git checkout src/a.ts',
    'git checkout HEAD Makefile',
    'git rm -rf src',
    'git update-ref -d refs/heads/a',
    'docker compose down -v',
    'terraform destroy',
  ];

  it('ask in every mode, whatever is allowed', async () => {
    await (await judgeWith({ mode: 'full-access' })).expectAll('destructive', destructive);
    await (
      await judgeWith({ allow: ['rm', 'git'], settings: { confirmDestructive: false } })
    ).expectAll('destructive', destructive);
  });

  it('run in full access when the setting is off', async () => {
    await (
      await judgeWith({ mode: 'full-access', settings: { confirmDestructive: false } })
    ).expectAll('allow', destructive);
  });

  it('are told apart from their harmless neighbours', async () => {
    const { expectAll } = await judgeWith({ mode: 'full-access' });
    await expectAll('allow', [
      'echo 2 > a; rm b; touch c',
      'rm -f a',
      'git push -u origin main',
      'git reset HEAD~1',
      'git clean -n',
      'git checkout -b a',
      'git restore --staged a',
      'git commit -m "rm -rf everything"',
      'grep -r rm src',
      `cat > a.sh <<'E'\nrm -rf \`pwd\`\nE`,
      'git constructor',
      'git push --follow-tags',
      'git checkout release/1.x',
      'git checkout -b a origin/a',
      'git rm -rf --cached src',
      'pnpm rm -r left-pad',
      'rsync -a --delay-updates a b',
      'docker compose down',
    ]);
  });

  it('are found in lines too long or deep to parse', async () => {
    const { judge } = await judgeWith({ mode: 'full-access' });
    for (const line of [
      `${'a '.repeat(50_000)}; rm -r src`,
      `${'$( '.repeat(3000)}rm -r src${' )'.repeat(3000)}`,
      `${'eval '.repeat(3000)}rm -r src`,
    ])
      expect((await judge(line)).question.destructive).toBe(true);
  });

  it('are not asked about in a line too long to run', async () => {
    const { judge } = await judgeWith({});
    await expect(judge(`rm -r ${'a'.repeat(200_000)}`)).rejects.toThrow('Put it in a script');
  });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { expectGone, pidsIn } from '#testing/processes.ts';
import { adoptLoginEnvironment, loginEnvironment } from './environment.ts';
import { HeadAndTail } from './output.ts';
import { quoteArgument, runCommand } from './shell.ts';

const run = (cass, command, options = {}) =>
  runCommand(cass.project, {
    command,
    env: cass.engine.env,
    timeoutMs: 10_000,
    signal: new AbortController().signal,
    ...options,
  });

it('keeps the exact start and end of a text, however it arrives', () => {
  const piece = fc
    .tuple(fc.constantFrom('a', 'b', 'cd'), fc.nat(60_000))
    .map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const kept = new HeadAndTail();
      for (const text of pieces) kept.add(text);
      const whole = pieces.join('');
      const cut = `${whole.slice(0, 50_000)}\n[… ${whole.length - 100_000} characters left out …]\n${whole.slice(-50_000)}`;
      return kept.raw === (whole.length <= 100_000 ? whole : cut);
    }),
    { seed: 1 },
  );
});

describe.skipIf(process.platform === 'win32')('processes', () => {
  it('quotes any text as one word', async () => {
    const cass = await startCass();
    const texts = [
      "it's",
      '$(touch m) `x` "y" \\ * ~ !',
      '',
      ...fc.sample(fc.string(), { seed: 1, numRuns: 100 }),
    ];
    const { output } = await run(cass, `printf '%s\\n' ${texts.map(quoteArgument).join(' ')}`);
    expect(output).toBe(`${texts.join('\n')}\n`);
  });

  it('reports a timeout, and leaves nothing running', async () => {
    const cass = await startCass();
    expect(await run(cass, 'sleep 60', { timeoutMs: 20 })).toEqual({
      output: '',
      exitCode: null,
      timedOut: true,
    });
    for (const command of ['sleep 60 & echo $!', 'sleep 60 >/dev/null 2>&1 & echo $!']) {
      const { output, exitCode } = await run(cass, command);
      expect(exitCode).toBe(0);
      await expectGone(pidsIn(output));
    }
  });

  it('ends commands when Cass itself is killed, however soon', async () => {
    const cass = await startCass();
    const module = (path) => JSON.stringify(new URL(path, import.meta.url).href);
    const script = `
      import { Owner } from ${module('../../core/owner.ts')};
      import { RunningCommand } from ${module('./running-command.ts')};
      const project = Object.assign(new Owner(), { root: ${JSON.stringify(cass.root)}, assertPresent() {} });
      const command = 'sleep 60 & echo $$ $! > pids; kill -9 $PPID; wait';
      new RunningCommand(project, { command, env: process.env });`;
    cass.write('host.mts', script);
    const host = spawn(process.execPath, ['--import', 'tsx', join(cass.root, 'host.mts')]);
    expect(await once(host, 'exit')).toEqual([null, 'SIGKILL']);
    await expectGone(pidsIn(cass.read('pids')));
  }, 30_000);

  it("finds programs on the login shell's PATH after a desktop launch", async () => {
    const cass = await startCass({
      env: { PATH: '/usr/bin:/bin', SHELL: '/bin/sh', KEPT: 'launch' },
      files: { 'bin/only-here': '#!/bin/sh\necho found' },
    });
    chmodSync(join(cass.root, 'bin/only-here'), 0o755);
    cass.write(
      '../user/.profile',
      `echo Welcome; export PATH="${cass.root}/bin:$PATH" ADDED='a\nb=c' KEPT=profile`,
    );
    expect((await loginEnvironment(cass.engine)).ADDED).toBeUndefined();
    void adoptLoginEnvironment(cass.engine);
    expect(await loginEnvironment(cass.engine)).toMatchObject({ ADDED: 'a\nb=c', KEPT: 'launch' });
    expect((await run(cass, 'only-here')).output).toBe('found\n');
  });

  it('keeps the launch environment when the login shell is broken', async () => {
    const cass = await startCass({ env: { PATH: '/usr/bin:/bin', SHELL: '/no/such/shell' } });
    await adoptLoginEnvironment(cass.engine);
    expect(cass.engine.env.PATH).toBe('/usr/bin:/bin');
  });
});

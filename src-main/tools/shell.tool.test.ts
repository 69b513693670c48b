import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { expectGone, pidsIn } from '#testing/processes.ts';
import { runUserCommand } from '../permissions/chat-command.ts';
import { jobsOf } from '../workspace/processes/jobs.ts';

const start = (options = {}) => startCass({ flags: { mode: 'full-access' }, ...options });
const liveOutput = (cass) => Object.values(cass.chat.live.outputs).join('');

describe.skipIf(process.platform === 'win32')('shell', () => {
  it('gives both streams in order, with the exit code', async () => {
    const cass = await start();
    const result = await cass.runTool('shell', {
      command: 'echo a; echo b >&2; echo c > /dev/stderr; pwd; exit 3',
    });
    expect(result).toMatchObject({
      status: 'error',
      summary: 'exit 3',
      text: `a\nb\nc\n${cass.root}\n[exit 3]`,
    });
  });

  it('shows the model what a terminal would leave on screen', async () => {
    const cass = await start();
    const { text } = await cass.runTool('shell', {
      command: String.raw`printf '\e[31mred\e[0m\r\n10%%\r100%%\n'`,
    });
    expect(text).toBe('red\n100%');
  });

  it.each([
    ['cat', /no output/],
    ['read line', /exit 1/],
    ['git -c core.pager="sleep 60" --paginate log', /Start/],
    ['git commit --allow-empty', /empty commit message/],
    ['git config --edit; echo done', /done/],
    ['true & wait; echo done', /done/],
    ['kill -9 $$', /killed by SIGKILL/],
  ])('does not hang on %s', async (command, expected) => {
    const cass = await start({
      git: true,
      env: { PAGER: 'sleep 60', EDITOR: 'sleep 60', GIT_EDITOR: 'sleep 60' },
    });
    expect((await cass.runTool('shell', { command })).text).toMatch(expected);
  });

  it.each(['sleep 60', 'nohup sleep 60 > log 2>&1'])(
    'lists `%s &` as a job, and ends it on quit',
    async (child) => {
      const cass = await start();
      const result = await cass.runTool('shell', { command: `${child} & echo ok $!` });
      expect(result).toMatchObject({ status: 'ok', text: expect.stringMatching(/^ok \d+\n.*job 1/) });
      expect(jobsOf(cass.project).list()[0].running.alive).toBe(true);
      await cass.engine.close();
      await expectGone(pidsIn(result.text.split('\n')[0]));
    },
  );

  it('ends a timed-out headless command, with children that left its group or ignore SIGTERM', async () => {
    const cass = await start({ interactive: false });
    const command = `set -m; sleep 60 & echo $!; set +m; (trap '' TERM; sleep 60) & echo $!; echo $$; sleep 60`;
    const result = await cass.runTool('shell', { command, timeout: 0.5 });
    expect(result).toMatchObject({ status: 'error', summary: 'timed out' });
    const pids = pidsIn(result.text.split('[')[0]);
    expect(pids).toHaveLength(3);
    await expectGone(pids);
  });

  it.runIf(process.platform === 'linux')('ends a child in a session of its own', async () => {
    const cass = await start({ interactive: false });
    const { text } = await cass.runTool('shell', {
      command: 'setsid sleep 60 & echo $!; sleep 60',
      timeout: 0.5,
    });
    await expectGone(pidsIn(text.split('[')[0]));
  });

  it('streams output, and ends the tree on cancel', async () => {
    const cass = await start();
    cass.model.reply({ calls: [{ name: 'shell', input: { command: 'sleep 60 & echo $$ $!; wait' } }] });
    const turn = cass.send('Go.');
    const pids = pidsIn(await cass.until(() => liveOutput(cass)));
    await cass.chat.cancel();
    expect(await turn).toBe('cancelled');
    await expectGone(pids);
    expect(jobsOf(cass.project).list()).toEqual([]);
  });

  it('moves a slow command to the background, where it can be waited for', async () => {
    const cass = await start();
    const command = 'until [ -e go ]; do sleep 0.02; done; echo late; exit 2';
    expect(await cass.runTool('shell', { command, timeout: 0.05 })).toMatchObject({
      summary: 'background job 1',
    });
    expect((await cass.runTool('shell_job', { id: 1 })).summary).toBe('still running');
    cass.write('go', '');
    expect((await cass.runTool('shell_job', { id: 1, wait: 30 })).text).toBe('late\n[Job 1: exit 2]');
    expect((await cass.runTool('shell_job', { id: 1 })).text).toContain('no new output');
    expect((await cass.runTool('shell_job', { id: 7 })).text).toContain("This chat's jobs: 1");
  });

  it('stops a background job, and tells listeners', async () => {
    const cass = await start();
    const jobs = jobsOf(cass.project);
    const printed = new Promise((resolve) =>
      jobs.onChange(({ running }) => running.output.text && resolve(running.output.text)),
    );
    await cass.runTool('shell', { command: 'echo $$; sleep 60', background: true });
    const pids = pidsIn(await printed);
    expect((await cass.runTool('shell_job', { id: 1, stop: true })).summary).toBe('stopped');
    await expectGone(pids);
  });

  it('keeps head and tail of a flood, and saves all of it where the model may read', async () => {
    const cass = await start();
    const { text } = await cass.runTool('shell', {
      command: 'echo first; yes é | head -c 6000000; echo last',
    });
    expect(text).toMatch(/^first\n.*last$/s);
    expect(text).not.toContain('\uFFFD');
    const [saved] = /\/\S+\.log/.exec(text);
    expect(statSync(saved).size).toBe(6_000_011);
    expect(readFileSync(saved, 'utf8').startsWith('first\né\n')).toBe(true);
    cass.chat.configure({ mode: 'read-only' });
    expect((await cass.runTool('read_file', { path: saved, limit: 1 })).text).toContain('first');
  });

  it('withholds provider keys unless they are passed through', async () => {
    const env = { OPENAI_API_KEY: 'one', ANTHROPIC_API_KEY: 'two', OTHER: 'three' };
    const cass = await start({ env, settings: { passThroughEnv: ['ANTHROPIC_API_KEY'] } });
    const { text } = await cass.runTool('shell', {
      command: 'echo "$OPENAI_API_KEY,$ANTHROPIC_API_KEY,$OTHER"',
    });
    expect(text).toBe(',two,three');
  });

  it('names the cause when a command cannot start', async () => {
    const cass = await start();
    const run = (line) => runUserCommand(cass.chat, line, new AbortController().signal, () => {});
    await expect(run(`echo ${'x'.repeat(200_000)}`)).rejects.toThrow('Put it in a script');
    await expect(run('echo \0')).rejects.toThrow('NUL');
    rmSync(cass.root, { recursive: true });
    await expect(run('true')).rejects.toThrow('no longer exists');
  });

  it("runs the user's own command without asking, in any mode", async () => {
    const cass = await start({ flags: { mode: 'read-only' } });
    const report = await runUserCommand(
      cass.chat,
      'touch m; echo hi',
      new AbortController().signal,
      () => {},
    );
    expect(report).toMatchObject({ text: 'hi', exitCode: 0 });
    expect(existsSync(join(cass.root, 'm'))).toBe(true);
  });
});

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, electronBinary } from '#testing/built-app.ts';
import { binOf } from '../scripts/run.ts';
import { expect, test } from './fixtures.ts';
import { doMainJob, SAMPLE_PROJECT, transcriptOf } from './main-job.ts';

test.skip(process.platform !== 'linux', 'These know only where Linux puts things.');

let place;
test.beforeEach(() => (place = mkdtempSync(join(tmpdir(), 'cass-install-'))));
test.afterEach(() => rmSync(place, { recursive: true, force: true }));

/** What `npm test` exports would point a nested npm back at the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_|global_)?prefix)/.test(name),
  ),
);

function run([file, ...args], cwd = CHECKOUT) {
  return execFileSync(file, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

test('the packaged app runs the main job, a search, an undo, an MCP server and a language server', async ({
  launch,
}) => {
  const runtime = electronBinary();
  const version = run(['env', 'ELECTRON_RUN_AS_NODE=1', runtime, '-p', 'process.versions.electron']);
  run([
    ...binOf('electron-builder'),
    '--dir',
    `-c.directories.output=${place}`,
    `-c.electronDist=${dirname(runtime)}`,
    `-c.electronVersion=${version}`,
    // Playwright drives an app through the inspector, which a release keeps off.
    '-c.electronFuses.enableNodeCliInspectArguments=true',
  ]);
  const folder = join(place, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
  const example = { command: process.execPath, args: [join(folder, 'resources/app/examples/mcp/server.js')] };
  const cass = await launch({
    program: join(folder, 'cass'),
    files: { ...SAMPLE_PROJECT, 'tsconfig.json': '{}', 'wrong.ts': 'export const name: string = 1;\n' },
    homeFiles: { 'mcp.json': JSON.stringify({ servers: { example } }) },
    args: ['--trust', '--allow', 'mcp_example_*'],
    env: { PATH: join(CHECKOUT, 'node_modules/.bin') + delimiter + process.env.PATH },
  });
  expect(await cass.app.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await doMainJob(cass);

  for (const [name, input, result] of [
    ['grep', { pattern: 'FREE_SHIPPING_FROM =' }, /cart\.js/],
    ['mcp_example_add', { a: 7, b: 35 }, /^42/],
    ['lsp', { action: 'diagnostics', path: 'wrong.ts' }, /not assignable/],
  ]) {
    cass.model.reply({ calls: [{ name, input }] }, `Used ${name}.`);
    await cass.send(`Try ${name}`);
    await expect(transcriptOf(cass.page)).toContainText(`Used ${name}.`);
    expect(cass.model.requests.at(-1).messages.at(-1).text).toMatch(result);
  }

  await cass.send('/undo');
  await cass.page.getByRole('dialog').getByRole('button', { name: 'Undo', exact: true }).click();
  await expect.poll(() => cass.read('src/cart.js')).toBe(SAMPLE_PROJECT['src/cart.js']);
});

for (const [source, specifier] of [
  ['a tarball', () => join(place, run(['npm', 'pack', '--silent', '--pack-destination', place]))],
  // This installs the last commit, not the working tree.
  ['a git URL', () => `git+${pathToFileURL(CHECKOUT).href}#${run(['git', 'rev-parse', 'HEAD'])}`],
]) {
  test(`installed from ${source}, \`cass\`, \`cass run\` and \`cass serve\` work`, async ({ prepare }) => {
    run(['npm', 'install', '--global', '--install-links', '--prefix', place, specifier()], place);
    expect(existsSync(join(place, 'lib/node_modules/cass/node_modules/electron'))).toBe(true);
    const cass = await prepare({
      program: join(place, 'bin/cass'),
      files: SAMPLE_PROJECT,
      env: { ELECTRON_OVERRIDE_DIST_PATH: dirname(electronBinary()) },
    });

    cass.model.reply(
      { calls: [{ name: 'grep', input: { pattern: 'SHIPPING' } }] },
      ({ messages }) => messages.at(-1).text,
    );
    expect(await cass.cli('run', 'Search')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('cart.js'),
    });

    const desktop = cass.start();
    // The recent list gains the folder only when the page has loaded and opened it.
    const state = join(cass.home, 'desktop.json');
    await expect.poll(() => (existsSync(state) ? cass.read(state) : '')).toContain(cass.root);
    desktop.child.kill();
    expect((await desktop.finished).status).toBe(0);

    await cass.browse(await cass.start('serve').firstLine());
    await doMainJob(cass);
  });
}

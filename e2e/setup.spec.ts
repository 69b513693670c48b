import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAUNCHER } from '#testing/built-app.ts';
import { startOllamaLibrary } from '#testing/ollama-library.ts';
import { expect, test } from './fixtures.ts';

const KEY = 'sk-typed-0123456789';

test('a first run finds a key and a local server, and chats after one click', async ({ prepare }) => {
  const ollama = await startOllamaLibrary({ 'qwen3:8b': ['tools'] });
  const cass = await prepare({ configured: false, env: { GROQ_API_KEY: KEY } });
  cass.env.CASS_PROVIDER_URLS = `groq=${cass.model.url},ollama=${ollama.url}`;
  let page = await cass.open();

  await expect(page.getByRole('button', { name: 'Use Ollama' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible();
  await cass.screenshot('setup-first-run');
  await cass.expectAccessible();
  await page.getByRole('button', { name: 'Use Groq' }).click();
  await expect(page.getByRole('region', { name: 'Choose a model' })).toBeHidden();
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();

  ollama.paths.length = 0;
  page = await cass.restart();
  cass.model.reply('Hello from Groq.');
  await cass.send('Hello');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Hello from Groq.');
  expect(cass.model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(ollama.paths).toEqual([]);
  ollama.close();
});

test('the wizard takes two providers, with a refused key and a typed id on the way', async ({ prepare }) => {
  const cass = await prepare({ configured: false });
  cass.env.CASS_PROVIDER_URLS = `groq=${cass.model.url}`;
  const page = await cass.open();
  await expect(page.getByText('No key or local server was found')).toBeVisible();
  await cass.screenshot('setup-nothing-found', { dark: true, width: 760 });
  await page.getByRole('button', { name: 'Add a provider' }).click();

  const dialog = page.getByRole('dialog');
  await dialog.getByRole('checkbox', { name: 'Groq' }).check();
  await dialog.getByRole('checkbox', { name: 'Custom endpoint' }).check();
  await cass.screenshot('setup-providers');
  await cass.expectAccessible();
  await dialog.getByRole('button', { name: 'Continue' }).click();

  await dialog.getByLabel('API key').fill('sk-wrong-0123456789');
  await dialog.getByLabel('API key').press('Enter');
  await expect(dialog.getByRole('combobox', { name: 'Model' })).toHaveValue('scripted');
  cass.model.reply({ error: { status: 401, body: { error: { message: 'Invalid API key' } } } });
  await dialog.getByRole('button', { name: 'Check and continue' }).click();
  await expect(dialog.getByRole('alert')).toContainText('Invalid API key');
  await cass.screenshot('setup-refused', { dark: true });
  await cass.expectAccessible();
  await dialog.getByLabel('API key').fill(KEY);
  await dialog.getByRole('button', { name: 'Check and continue' }).click();

  await dialog.getByLabel('Address').fill(`${cass.model.url}/wrong`);
  await dialog.getByRole('button', { name: 'Find models' }).click();
  await expect(dialog.getByRole('button', { name: 'Try again' })).toBeVisible();
  await cass.screenshot('setup-custom');
  await dialog.getByLabel('Address').fill(cass.model.url);
  await dialog.getByLabel('Name').fill('Work');
  await dialog.getByRole('textbox', { name: 'Model' }).fill('typed-model');
  await dialog.getByRole('button', { name: 'Check and save' }).click();
  await expect(page.getByText('since no keychain was available').first()).toBeVisible();
  expect(readFileSync(join(cass.home, 'providers.json'), 'utf8')).not.toContain(KEY);

  await page.getByRole('button', { name: 'Model: scripted' }).click();
  await expect(page.getByRole('option', { name: 'typed-model' })).toBeVisible();
  await cass.screenshot('setup-picker');
  await cass.expectAccessible();
  await page.keyboard.type('work typed');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Model: typed-model' })).toBeVisible();
  cass.model.reply('Hello from work.');
  await cass.send('Hello');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Hello from work.');
  expect(cass.model.requests.at(-1).body.model).toBe('typed-model');
  expect(cass.model.requests.at(-1).headers.authorization).toBeUndefined();
});

test('an Ollama without a model that calls tools gets one pulled', async ({ launch }) => {
  const ollama = await startOllamaLibrary({ 'llava:latest': ['vision'] });
  const cass = await launch({ configured: false, env: { CASS_PROVIDER_URLS: `ollama=${ollama.url}` } });
  const { page } = cass;
  await page.getByRole('button', { name: 'Pull a model' }).click();
  const dialog = page.getByRole('dialog', { name: 'Ollama models' });
  await dialog.getByRole('switch', { name: 'Show 1 model without tools' }).click();
  for (const name of ['phi4', 'qwen3:8b']) {
    await dialog.getByLabel('Model to pull').fill(name);
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('progressbar', { name })).toHaveAttribute('aria-valuenow', '50');
  }
  await cass.screenshot('setup-ollama');
  await cass.expectAccessible();
  await dialog.getByRole('button', { name: 'Cancel pulling phi4' }).click();
  await expect(dialog.getByText('phi4')).toBeHidden();
  ollama.finishPulls();
  await dialog.getByRole('button', { name: 'Use qwen3:8b' }).click();
  await expect(page.getByRole('button', { name: 'Model: qwen3:8b' })).toBeVisible();
  ollama.close();
});

test('cass check passes a sound set-up and names the line of a broken file', async ({ prepare }) => {
  const cass = await prepare();
  expect(await cass.cli('check')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('endpoint:scripted, from --model'),
  });
  expect(await cass.cli('login')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs a terminal'),
  });

  const broken = await prepare({ homeFiles: { 'models.json': '{\n"models": [}' } });
  expect(await broken.cli('check')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('models.json, line 2'),
  });
});

test('cass setup keeps a typed key while a wrong address is put right', async ({ prepare }) => {
  test.skip(process.platform !== 'linux', "The terminal comes from util-linux's `script`.");
  const cass = await prepare({ configured: false });
  const env = { ...cass.env, TERM: 'xterm', NODE: process.execPath, LAUNCHER };
  const command = 'stty rows 50 cols 120; exec "$NODE" "$LAUNCHER" setup';
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: cass.root, env });
  const exited = once(terminal, 'close');
  let screen = '';
  terminal.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const [UP, DOWN, ERASE] = ['\x1B[A', '\x1B[B', '\x7F'];

  try {
    for (const [prompt, keys] of [
      ['Which providers', `${UP} `],
      ['Address', `${cass.model.url}/x`],
      ['Name', ''],
      ['API key', KEY],
      ['What now', DOWN],
      ['Address', ERASE.repeat(2)],
      ['Name', ''],
      ['API key', ''],
      ['Type a model id', ''],
    ]) {
      await expect.poll(() => screen, { intervals: [20] }).toContain(prompt);
      screen = '';
      terminal.stdin.write(`${keys}\r`);
    }
    expect(await exited).toEqual([0, null]);
  } finally {
    terminal.kill();
  }
  expect(await cass.cli('run', 'Hello')).toMatchObject({ status: 0 });
  expect(cass.model.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${KEY}`,
    `Bearer ${KEY}`,
  ]);
});

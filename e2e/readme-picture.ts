// Takes the README's pictures from the real window. Run it with `npm run screenshot`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratch, writeFiles } from '#testing/scratch.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import { BUGGY_LINE, FIXED_LINE, SAMPLE_PROJECT } from '../src-main/hosts/demo/sample-project.ts';
import { Cass } from './fixtures.ts';

const SIZE = { width: 1440, height: 780 };
const EARLIER_CHATS = [
  'Explain how totals are worked out',
  'Round prices to whole cents',
  'Run the tests on every push',
  'Count quantities in the subtotal',
];

const call = (name, input) => ({ name, input });
const edit = (path, from, to) => call('edit_file', { path, old_string: from, new_string: to });
const todos = (...statuses) =>
  call('todos', {
    items: ['Read the pricing code', 'Apply codes in total()', 'Test both cases'].map((text, index) => ({
      text,
      status: statuses[index],
    })),
  });

const REPLIES = [
  {
    text: "I'll start with how an order is priced today.",
    calls: [
      call('grep', { pattern: 'total' }),
      call('read_file', { path: 'src/cart.js' }),
      call('read_file', { path: 'test/cart.test.js' }),
      call('shell', { command: 'node --test' }),
      todos('done', 'in_progress', 'todo'),
    ],
  },
  {
    text: `The tests pass, and only \`total\` prices an order. My plan:

- a code comes off the **goods**, never the shipping
- an unknown code throws, so a typo is noticed
- free shipping follows the discounted amount`,
    calls: [
      edit('src/cart.js', '= 5000;\n', "= 5000;\nconst DISCOUNTS = new Map([['WELCOME10', 0.1]]);\n"),
      edit(
        'src/cart.js',
        'export function total(items) {\n  const goods = subtotal(items);',
        `export function total(items, code) {
  const rate = code ? DISCOUNTS.get(code) : 0;
  if (rate === undefined) throw new Error(\`Unknown code: \${code}\`);
  const goods = Math.round(subtotal(items) * (1 - rate));`,
      ),
      call('write_file', {
        path: 'test/discount.test.js',
        content: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

const tea = [{ name: 'Tea', price: 1000, quantity: 1 }];

test('a code comes off the goods only', () => {
  assert.equal(total(tea, 'WELCOME10'), 1395);
});

test('an unknown code is refused', () => {
  assert.throws(() => total(tea, 'WELCOME'), /Unknown code/);
});
`,
      }),
    ],
  },
];

const scratch = makeScratch();
const project = join(scratch.root, 'corner-shop');
const cart = SAMPLE_PROJECT['src/cart.js'].replace(BUGGY_LINE, FIXED_LINE);
writeFiles(project, { ...SAMPLE_PROJECT, 'src/cart.js': cart });
const cass = new Cass(scratch, await startScriptedModel(), {
  args: ['--allow', 'node --test'],
  settings: { languageServers: false },
});

try {
  cass.model.otherwise('Done.');
  for (const title of EARLIER_CHATS) await cass.cli('run', '--cwd', project, title);
  const page = await cass.open([project]);
  await page.setViewportSize(SIZE);
  cass.model.reply(...REPLIES);
  await cass.send('Add discount codes. WELCOME10 takes 10% off.');

  const review = page.getByRole('region', { name: 'Review' });
  await review.getByRole('group', { name: 'Change 1 of 2' }).getByRole('button', { name: 'Comment' }).click();
  await review
    .getByRole('textbox', { name: 'Comment on line' })
    .fill('People will type these in lower case too.');
  await page.getByRole('heading', { level: 1 }).click();

  const screen = await page.context().newCDPSession(page);
  await screen.send('Emulation.setDeviceMetricsOverride', { ...SIZE, deviceScaleFactor: 1.5, mobile: false });
  for (const [colorScheme, name, theme] of [
    ['light', 'screenshot', '.vs'],
    ['dark', 'screenshot-dark', '.vs-dark'],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await review.locator(`.monaco-editor${theme}`).last().waitFor();
    const { data } = await screen.send('Page.captureScreenshot');
    writeFileSync(`docs/${name}.png`, data, 'base64');
  }
} finally {
  await cass.close();
}

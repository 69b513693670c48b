import { appendFileSync, readFileSync } from 'node:fs';
import { cass, chatFileOf } from '../agent.ts';
import { endOfTurn, makeLongChat } from '../long-chat.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';
import { TimedWindow } from '../timed-window.ts';

/** Hangs other endings off the chat's answers, and leaves the head where it was. */
function addBranches(file: string, count: number): void {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const answers = lines
    .map((line) => JSON.parse(line) as { id: string; finish?: string })
    .filter(({ finish }) => finish === 'stop');
  const added = answers
    .slice(-count)
    .map(({ id }) => ({ type: 'user', text: 'Another way.', id: `off-${id}`, parent: id, at: Date.now() }));
  const head = { type: 'head', target: answers.at(-1)?.id };
  appendFileSync(file, [...added, head].map((line) => `${JSON.stringify(line)}\n`).join(''));
}

export default sizedScenario(TimedWindow, {
  title: 'Window: a chat of 1,000 records, 20 branches and 10 screenshots',
  sizes: TENFOLD,
  async measure(window, scale) {
    const { stage } = window;
    const turns = 143 * scale;
    addBranches(chatFileOf(stage, await makeLongChat(stage, cass, turns)), 20 * scale);
    await window.start();
    const { page } = window;
    const open = async (lastWords: string): Promise<void> => {
      await page.evaluate(() => document.querySelector<HTMLElement>('[data-chat]')?.click());
      await window.has('[role=log]', lastWords);
    };
    await window.has('[data-chat]');
    await window.time('Open', () => open(endOfTurn(turns)));
    await window.time('Twenty pages up', async () => {
      for (let step = 0; step < 20; step++) await window.press('PageUp');
    });
    await window.time('Find an early turn', async () => {
      await window.press('Mod+F');
      await page.keyboard.insertText(endOfTurn(7));
      await window.has('[data-found]', endOfTurn(7));
    });
    await window.time('Timeline', () => window.press('Mod+3', `${20 * scale + 1} branches`));
    await window.time('Context report', () => window.press('Mod+5', 'Compact now'));
    await window.press('Mod+Shift+B');

    const screenshot = await page.screenshot();
    for (let turn = 0; turn < scale; turn++) {
      const files = Array.from({ length: 10 }, (_, index) => ({
        name: `${turn}-${index}.png`,
        mimeType: 'image/png',
        // Bytes after a PNG's end make it another file.
        buffer: Buffer.concat([screenshot, Buffer.from([turn, index])]),
      }));
      await page.setInputFiles('input[type=file]', files);
      await window.has(`img[alt="${turn}-9.png"]`);
      stage.model.otherwise(`I saw set ${turn}.`);
      await window.time('Send ten screenshots', () => window.send('Look.', `I saw set ${turn}.`));
    }
    await window.press('Mod+N', 'New chat');
    await page.reload();
    await window.has('[data-chat]');
    await window.time('Open at the screenshots', async () => {
      await open(`I saw set ${scale - 1}.`);
      await window.has(`img[alt="${scale - 1}-9.png"]`);
    });
  },
});

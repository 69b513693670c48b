import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import { cass } from '../agent.ts';
import { ServedEngine } from '../engine.ts';
import { endOfTurn, makeLongChat } from '../long-chat.ts';
import { sourcePath } from '../projects.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';

const PICTURE = readFileSync(join(CHECKOUT, 'docs', 'screenshot.png'));

export default sizedScenario(ServedEngine, {
  title: 'Engine: a chat of 1,000 records and 10 images, and a message of 200 KB',
  sizes: TENFOLD,
  async measure(engine, scale) {
    const chat = await makeLongChat(engine.stage, cass, 143 * scale);
    await engine.start();
    const { records } = await engine.time('Open', () => engine.call('chat.open', { chat }));
    assert.ok(JSON.stringify(records.at(-1)).includes(endOfTurn(143 * scale)));
    const found = await engine.time('Find', () => engine.call('chat.find', { chat, query: endOfTurn(77) }));
    assert.equal(found.length, 1);
    await engine.time('Timeline', () => engine.call('timeline.nodes', { chat }));
    await engine.time('Context report', () => engine.call('context.report', { chat }));
    await engine.time('Export', () => engine.call('chat.export', { chat }));

    const read = (): Promise<void> => engine.use(chat, cass.read(sourcePath(9)), /old_9_/);
    await engine.time('First turn', read);
    await engine.time('Next turn', read);
    await engine.time('Attach and send the images, ten a turn', async () => {
      for (let turn = 0; turn < scale; turn++) {
        const pasted = Array.from({ length: 10 }, (_, index) => {
          // Bytes after a PNG's end make it another file.
          const base64 = Buffer.concat([PICTURE, Buffer.from([turn, index])]).toString('base64');
          return engine.call('composer.attach', { name: 'shot.png', base64 });
        });
        const images = (await Promise.all(pasted)).flatMap((enclosures) => enclosures.images);
        await engine.turn({ chat, text: 'Look at these.', images });
      }
    });
    await engine.time('A turn after the images', read);

    const fresh = await engine.newChat();
    const text = 'A line of a log that someone pasted whole, and more.\n'.repeat(3800 * scale);
    await engine.time('The long message', () => engine.turn({ chat: fresh, text }));
  },
});

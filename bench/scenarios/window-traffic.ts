import { cass } from '../agent.ts';
import { markdownOf } from '../long-chat.ts';
import { script } from '../stage.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';
import { TimedWindow } from '../timed-window.ts';

const PACE = { pieceSize: 16, piecesPerSecond: 1000 };

export default sizedScenario(TimedWindow, {
  title: 'Window: a message of 200 KB, a reply of 10 KB, 20 MB of output, and streams of 6 KB',
  sizes: TENFOLD,
  async measure(window, scale) {
    const { stage } = window;
    await window.start('--full-access');
    const { page, app } = window;
    const newChat = (): Promise<void> => window.press('Mod+N', 'New chat');

    const log = 'A line of a log that someone pasted whole, and more.\n'.repeat(3800 * scale);
    await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), log);
    await window.time('Paste the message', async () => {
      await window.press('Mod+V');
      await window.has('[aria-label=Send]:enabled');
    });
    await window.time('Five keys after it, 100 ms apart', () => page.keyboard.type('typed', { delay: 100 }));
    script(stage, 'I read the log.');
    await window.time('Send it', () => window.press('Enter', 'I read the log.'));

    await newChat();
    script(stage, { text: `${markdownOf(10_000 * scale)}All at once.`, pieceSize: 1e6 });
    await window.time('The reply, in one piece', () => window.send('Explain it.', 'All at once.'));

    await newChat();
    const flood = cass.shell(`yes 'A line of a build log, as long as most.' | head -c ${20e6 * scale}`);
    script(stage, { calls: [flood] }, 'The build ended.');
    await window.time('Command output', () => window.send('Build it.', 'The build ended.'));

    const text = `${markdownOf(6000 * scale)}That was all.`;
    await newChat();
    script(stage, { text, ...PACE });
    await window.send('Explain it.', 'A section');
    await window.time('Ten keys during a stream, 30 ms apart', () =>
      page.keyboard.type('Meanwhile,', { delay: 30 }),
    );
    await window.shows('That was all.');

    script(stage, ...Array.from({ length: 5 }, () => ({ text, ...PACE })));
    await window.time('Five chats that stream at 16 KB a second', async () => {
      for (let chat = 0; chat < 5; chat++) {
        await newChat();
        await window.send('Explain it.', 'A section');
      }
      await window.shows('That was all.');
    });
  },
});

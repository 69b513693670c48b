import { makeManyChats } from '../many-chats.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';
import { TimedWindow } from '../timed-window.ts';

export default sizedScenario(TimedWindow, {
  title: 'Window: 200 saved chats of ten turns',
  sizes: TENFOLD,
  async measure(window, scale) {
    await makeManyChats(window.stage, 200 * scale);
    await window.start();
    const { page } = window;
    await window.has('[data-chat]');
    await window.press('Mod+B');
    await window.time('Show the list', () => window.press('Mod+B', 'Mend fault'));
    await window.time('Search, one match', async () => {
      await page.fill('[type=search]', 'fault 77.');
      await page.waitForFunction(() => document.querySelectorAll('[data-chat]').length === 1);
    });
    await window.time('Search, all match', async () => {
      await page.fill('[type=search]', 'keeps no state');
      await window.has('[data-chat]', 'keeps no state');
    });
    await window.time('Open the palette', async () => {
      await window.press('Mod+K');
      await window.has('[role=dialog]', 'Mend fault');
    });
  },
});

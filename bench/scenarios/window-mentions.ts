import { sizedScenario, TENFOLD } from '../sized-scenario.ts';
import { TimedWindow } from '../timed-window.ts';

export default sizedScenario(TimedWindow, {
  title: 'Window: mentions in 20,000 files',
  sizes: TENFOLD,
  project: (scale) => 20_000 * scale,
  async measure(window) {
    await window.start();
    const mention = async (keys: string, best: string): Promise<void> => {
      await window.page.keyboard.type(keys);
      await window.has('#suggestion-0', best);
    };
    await window.time('The first', () => mention('@part0/file7', 'file7.js'));
    await window.time('Its next letter', () => mention('7', 'file77.js'));
  },
});

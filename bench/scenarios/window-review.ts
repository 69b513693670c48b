import { writeFiles } from '#testing/scratch.ts';
import { cass, type Call } from '../agent.ts';
import { script } from '../stage.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';
import { TimedWindow } from '../timed-window.ts';

function write(path: string, content: string): Call {
  return { name: 'write_file', input: { path, content } };
}

export default sizedScenario(TimedWindow, {
  title: 'Window: reviews of 10 files, and of 2,000 lines',
  sizes: TENFOLD,
  async measure(window, scale) {
    const { stage } = window;
    const source = (isNew: (line: number) => boolean, length = 2000 * scale): string =>
      Array.from(
        { length },
        (_, line) => `const ${isNew(line) ? 'after' : 'before'}${line} = ${line};\n`,
      ).join('');
    writeFiles(stage.root, { 'short.ts': source(() => false, 200), 'long.ts': source(() => false) });
    await window.start();

    const review = async (
      label: string,
      calls: Call[],
      shown: string,
      use?: () => Promise<void>,
    ): Promise<void> => {
      script(stage, { calls: [cass.read('short.ts'), cass.read('long.ts')] }, { calls }, `Left: ${label}`);
      await window.time(label, () => window.send('Change it.', shown));
      await window.press('Mod+6');
      await use?.();
      await window.press('n', `Left: ${label}`);
    };
    const type = (label: string) => async (): Promise<void> => {
      await window.press('e');
      await window.time(label, () => window.page.keyboard.type('typed', { delay: 100 }));
      await window.has('.view-line', 'typed');
      await window.press('Escape');
    };

    await review(
      'The first, which loads Monaco',
      [
        write(
          'short.ts',
          source((line) => line === 9, 200),
        ),
      ],
      'Change 1 of 1',
    );
    const files = Array.from({ length: 10 * scale }, (_, index) =>
      write(`new${index}.ts`, `// file${index}\n${source(() => true, 50)}`),
    );
    await review('The files', files, 'file0', () =>
      window.time('The next file', () => window.press(']', 'file1')),
    );
    await review(
      'Every line rewritten',
      [
        write(
          'long.ts',
          source(() => true),
        ),
      ],
      'Change 1 of 1',
      type('Five keys in it, 100 ms apart'),
    );
    await review(
      'Every 40th line changed',
      [
        write(
          'long.ts',
          source((line) => line % 40 === 9),
        ),
      ],
      `Change 1 of ${50 * scale}`,
      async () => {
        await window.time('Drop a change', () => window.press('x', `Change 1 of ${50 * scale - 1}`));
        await type('Five keys among the changes')();
      },
    );
  },
});

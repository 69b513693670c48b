import { setTimeout as delay } from 'node:timers/promises';
import { cass } from '../agent.ts';
import { firstLine, sourcePath } from '../projects.ts';
import { cpuMilliseconds } from '../resources.ts';
import type { Figures, Scenario } from '../scenario.ts';
import { onStage, script } from '../stage.ts';
import { TimedWindow } from '../timed-window.ts';

const SETTLE_MS = 4000;

export default {
  title: "Window: CPU time of all Electron's processes in 3 seconds",
  measure: () =>
    onStage(cass, 50, async (stage) => {
      const window = new TimedWindow(stage);
      await window.start();
      const figures: Figures = {};
      const watch = async (label: string): Promise<void> => {
        await delay(SETTLE_MS);
        const pids = await window.app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
        const used = (): number => pids.reduce((sum, pid) => sum + cpuMilliseconds(pid), 0);
        const before = used();
        await delay(3000);
        figures[`${label}, ms`] = used() - before;
      };
      await watch('Idle, with a blinking caret');

      const edit = cass.edit(sourcePath(0), firstLine('old_0_'), firstLine('new'));
      const never = new Promise<void>(() => {});
      script(
        stage,
        { calls: [cass.shell('touch made')] },
        { calls: [cass.read(sourcePath(0))] },
        { calls: [edit] },
        { hold: never },
      );
      await window.send('Go on.', 'Approve');
      await watch('A command waits for approval');
      await window.press('Mod+Shift+A');
      await window.press('y', 'Change 1 of 1');
      await watch('A review waits');
      await window.press('Mod+6');
      await window.press('y');
      await window.has('[role=status]', 'Working');
      await watch('A spinner, while the model thinks');
      return figures;
    }),
} satisfies Scenario;

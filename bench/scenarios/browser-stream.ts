import { markdownOf } from '../long-chat.ts';
import { summedPss } from '../resources.ts';
import type { Scenario } from '../scenario.ts';
import { onStage, script } from '../stage.ts';
import { composerOf, launchBrowser, startServer, untilShown } from '../windows.ts';

const LAST_WORDS = 'That was the last piece.';
const COUNT_LONG_TASKS = `longTasks = 0;
  void new PerformanceObserver((list) => (longTasks += list.getEntries().length)).observe({ type: 'longtask' })`;

export default {
  title: 'Browser: start-up, and 60 KB of Markdown at 1,000 pieces a second',
  peers: 'with a window',
  targets: {
    'Spawn to a composer, ms': { times: 0.5 },
    'Last piece sent to shown, ms': { times: 0.33 },
    'Main thread busy, ms': { times: 0.5 },
    'Tasks over 50 ms': { atMost: 0 },
    'Server PSS afterwards, MiB': { times: 0.33 },
  },
  measure: (agent) =>
    onStage(agent, 50, async (stage) => {
      const page = await (await launchBrowser(stage)).firstWindow();
      const spawnedAt = performance.now();
      const server = await startServer(stage, agent);
      await page.goto(server.url, { waitUntil: 'commit' });
      const composer = await composerOf(page, agent);
      const startUp = performance.now() - spawnedAt;

      // A composer takes typing before it has a model to send to.
      await untilShown(page, 'scripted');
      await page.waitForTimeout(1000);

      const devtools = await page.context().newCDPSession(page);
      await devtools.send('Performance.enable');
      const busy = async (): Promise<number> => {
        const { metrics } = await devtools.send('Performance.getMetrics');
        return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
      };

      // The model awaits `hold` right after its last piece, which is when `then` gets called.
      const lastPieceAt = new Promise<number>((sent) => {
        const hold = {
          // oxlint-disable-next-line unicorn/no-thenable
          then: (goOn: () => void) => [sent(performance.now()), goOn()],
        } as unknown as Promise<void>;
        const answer = { text: markdownOf(60_000) + LAST_WORDS, pieceSize: 16, piecesPerSecond: 1000, hold };
        script(stage, answer);
      });
      await composer.fill('Explain the parser.');
      await page.evaluate(COUNT_LONG_TASKS);
      const busyBefore = await busy();
      await composer.press('Enter');
      const sentAt = await lastPieceAt;
      await untilShown(page, LAST_WORDS);

      return {
        'Spawn to a composer, ms': startUp,
        'Last piece sent to shown, ms': performance.now() - sentAt,
        'Main thread busy, ms': (await busy()) - busyBefore,
        'Tasks over 50 ms': await page.evaluate<number>('longTasks'),
        'Server PSS afterwards, MiB': summedPss([server.pid]),
      };
    }),
} satisfies Scenario;

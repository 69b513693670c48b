import type { ElectronApplication, Page } from 'playwright';
import { CHECKOUT } from '#testing/built-app.ts';
import { cass, cassOptions } from '../agent.ts';
import { summedPss } from '../resources.ts';
import type { Figures, SoloScenario } from '../scenario.ts';
import { onStage, type Stage } from '../stage.ts';
import { composerOf, launchBrowser, launchElectron } from '../windows.ts';

function measureStart(
  launch: (stage: Stage) => Promise<ElectronApplication>,
  load?: (page: Page) => Promise<void>,
): Promise<Figures> {
  return onStage(cass, 50, async (stage) => {
    const spawnedAt = performance.now();
    const app = await launch(stage);
    const page = await app.firstWindow();
    await load?.(page);
    const composer = await composerOf(page);
    const time = performance.now() - spawnedAt;
    await composer.fill('It takes typing.');
    const pids = await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid));
    return { 'Spawn to a composer, ms': time, 'Summed PSS, MiB': summedPss(pids) };
  });
}

export default {
  title: 'Desktop: start-up, beside a bare Electron window',
  targets: { 'Spawn to a composer, ms': { times: 2 }, 'Summed PSS, MiB': { times: 1.5 } },
  measureColumns: async () => ({
    Cass: await measureStart((stage) => launchElectron(stage, [CHECKOUT, ...cassOptions(stage), stage.root])),
    Bare: await measureStart(launchBrowser, (page) => page.setContent('<textarea aria-label="Message">')),
  }),
} satisfies SoloScenario;

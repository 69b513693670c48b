import { cass, type Agent } from '../agent.ts';
import { endOfTurn, makeLongChat } from '../long-chat.ts';
import type { Figures, Scenario } from '../scenario.ts';
import { onStage } from '../stage.ts';
import { launchBrowser, startServer, untilShown } from '../windows.ts';

function timeOpening(agent: Agent, turns: number): Promise<number> {
  return onStage(agent, 50, async (stage) => {
    const { url } = await startServer(stage, agent, await makeLongChat(stage, agent, turns));
    const page = await (await launchBrowser(stage)).firstWindow();
    const open = async (): Promise<void> => {
      await page.goto(url, { waitUntil: 'commit' });
      await untilShown(page, endOfTurn(turns));
    };
    await open();
    await page.goto('about:blank');
    const startedAt = performance.now();
    await open();
    return performance.now() - startedAt;
  });
}

async function measureGrowth(): Promise<Figures> {
  const [short, long] = [await timeOpening(cass, 14), await timeOpening(cass, 1430)];
  return { '100 records, ms': short, '10,000 records, ms': long, 'Growth, times': long / short };
}

export default {
  title: 'Browser: navigation to the last message, on a warm server',
  peers: 'with a window',
  targets: { '200 turns, ms': { times: 0.5 }, 'Growth, times': { atMost: 1.5 } },
  measure: async (agent) => ({
    '200 turns, ms': await timeOpening(agent, 200),
    ...(agent === cass && (await measureGrowth())),
  }),
} satisfies Scenario;

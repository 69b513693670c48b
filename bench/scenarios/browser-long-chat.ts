import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ChatRecord } from '#shared/records/index.ts';
import type { Agent } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { onStage, outputOf, sourcePath, type Stage } from '../stage.ts';
import { launchBrowser, markdownOf, startServer, untilShown } from '../windows.ts';

const LAST_WORDS = 'That was the last turn.';

/** Runs one real turn of four reads and a 2 KB answer, repeats it in the chat's file, and gives the chat's id. */
async function makeChat(stage: Stage, agent: Agent, turns: number): Promise<string> {
  stage.model.reply({ calls: [0, 1, 2, 3].map((index) => agent.read(sourcePath(index))) }, markdownOf(2000));
  const output = await outputOf(stage.start([...agent.headless(stage.model.url, 'Explain it.'), '--json']));
  const [opening, ...turn] = output.trim().split('\n');
  const { id } = JSON.parse(opening ?? '') as { id: string };

  let parent = (JSON.parse(turn.at(-1) ?? '') as ChatRecord).id;
  let lines = '';
  for (let copy = 1; copy < turns; copy++) {
    for (const line of turn) {
      const record = JSON.parse(line.replaceAll('"call_', `"call_${copy}_`)) as ChatRecord;
      const last = copy === turns - 1 && line === turn.at(-1) ? { text: LAST_WORDS } : {};
      lines += `${JSON.stringify({ ...record, ...last, id: `${record.id}-${copy}`, parent })}\n`;
      parent = `${record.id}-${copy}`;
    }
  }
  const file = readdirSync(stage.home, { recursive: true, encoding: 'utf8' }).find((path) =>
    path.endsWith(`${id}.jsonl`),
  );
  appendFileSync(join(stage.home, file ?? ''), lines);
  return id;
}

function timeOpening(agent: Agent, turns: number): Promise<number> {
  return onStage(50, async (stage) => {
    const chat = await makeChat(stage, agent, turns);
    const { url } = await startServer(stage, agent, '--resume', chat);
    const page = await (await launchBrowser(stage)).firstWindow();
    const startedAt = performance.now();
    await page.goto(url, { waitUntil: 'commit' });
    await untilShown(page, LAST_WORDS);
    return performance.now() - startedAt;
  });
}

export default {
  title: 'Browser: navigation to the last message, on a warm server',
  // A turn is seven records.
  measure: async (agent) => ({
    '100 records, ms': await timeOpening(agent, 14),
    '200 turns, ms': await timeOpening(agent, 200),
    '10,000 records, ms': await timeOpening(agent, 1430),
  }),
} satisfies Scenario;

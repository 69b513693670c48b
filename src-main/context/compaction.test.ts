import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';

const reads = ['a', 'b', 'c'].map((path) => ({ name: 'read_file', input: { path } }));
const start = () => startCass({ files: { a: 'A', b: 'B', c: 'C' } });
const summary = (firstKept) => ({ type: 'compaction', summary: 'Gist', digest: 'Gist', firstKept });

/** The scripted model refuses a request whose calls and results do not pair up. */
async function expectAccepted(cass) {
  expect(await cass.send('Next')).toBe('done');
  const { messages } = cass.model.requests.at(-1);
  const results = messages.filter(({ role }) => role === 'tool');
  expect(results).toHaveLength(messages.flatMap(({ calls = [] }) => calls).length);
  return results.length;
}

test('a cut at any place in a step of three calls keeps all three pairs or none', async () => {
  const cass = await start();
  cass.model.reply({ calls: reads });
  await cass.send('Read them');
  const records = [...cass.chat.branch];
  const kept = [];
  for (const { id } of records) {
    cass.chat.moveHead(records.at(-1).id);
    cass.chat.append(summary(id));
    kept.push(await expectAccepted(cass));
  }
  expect(new Set(kept)).toEqual(new Set([3, 0]));
});

test('a summary that lands while a tool runs never parts the call from its result', async () => {
  const cass = await start();
  cass.model.reply({ calls: [{ name: 'shell', input: { command: 'echo ran' } }] });
  const turn = cass.send('Run it');
  const approval = await cass.nextApproval();
  await expect(cass.send('/compress')).rejects.toThrow(/still working/);
  cass.chat.append(summary(cass.chat.branch.findLast(({ type }) => type === 'assistant').id));
  approval.answer({ approved: true });
  expect(await turn).toBe('done');
  expect(await expectAccepted(cass)).toBe(1);

  for (const text of ['One', 'Two', 'Three']) await cass.send(text);
  expect(await cass.command('/compress')).toContain('Compacted');
  expect(await expectAccepted(cass)).toBe(0);
});

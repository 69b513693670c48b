import { expect, test } from 'vitest';
import { todosOf } from '#shared/views/todos.ts';
import { startCass } from '#testing/cass.ts';
import { stepsOf } from './plans.ts';

const board = (cass) => todosOf(cass.chat.branch).map(({ text, status }) => `${status} ${text}`);
const todos = (...items) => ({
  name: 'todos',
  input: { items: items.map(([text, status]) => ({ text, status })) },
});

test.each([
  ['1. **Read** `a.ts`\n   - detail\n2) Fix it\n\n```\n3. not a step\n```', ['Read a.ts', 'Fix it']],
  ['### Step 1: Read\n### Step 2: Fix', ['Read', 'Fix']],
  ['- [ ] Read\n  - detail\n- Fix', ['Read', 'Fix']],
  ['Which file do you mean?', []],
])('the steps of %j', (plan, steps) => expect(stepsOf(plan)).toEqual(steps));

test('executing an edited plan leaves plan mode, seeds the board and tells the model', async () => {
  const cass = await startCass();
  cass.model.reply('1. Read\n2. Fix');
  await cass.send('/plan mend the parser');
  expect(cass.model.requests[0].tools).not.toContain('edit_file');
  expect(cass.chat.branch.at(-1)).toMatchObject({ type: 'plan', text: '1. Read\n2. Fix' });

  await cass.call('plan.execute', { chat: cass.chat.id, text: '1. Read\n2. Fix\n3. Test' });
  await cass.chat.idle();
  expect(board(cass)).toEqual(['todo Read', 'todo Fix', 'todo Test']);
  expect(cass.model.requests[1].tools).toContain('edit_file');
  expect(cass.model.requests[1].messages.at(-1).text).toContain('3. Test');
});

test("the agent's updates keep the user's cards, and a card leads to its changes", async () => {
  const cass = await startCass({ flags: { mode: 'full-access' } });
  await cass.command('/todos add Mine');
  const write = { name: 'write_file', input: { path: 'a', content: 'a' } };
  cass.model.reply(
    { calls: [todos(['Write a', 'in_progress'], ['Spare', 'todo'])] },
    { calls: [write, todos(['write a', 'done'], ['Spare', 'removed'])] },
  );
  await cass.send('Go');

  expect(cass.model.requests[0].messages[0].text).toContain('- [todo] Mine');
  expect(board(cass)).toEqual(['todo Mine', 'done Write a']);
  const [, card] = await cass.call('todos.list', { chat: cass.chat.id });
  expect(card.trail).toMatchObject([
    { kind: 'turn', label: 'Go' },
    { kind: 'change', label: 'Edit a' },
  ]);
});

test('/todos starts, finishes, removes, clears, saves and loads', async () => {
  const cass = await startCass();
  for (const text of ['One', 'Two', 'Three']) await cass.command(`/todos add ${text}`);
  const [one, two, three] = todosOf(cass.chat.branch).map(({ id }) => id);
  for (const line of [`start ${one}`, `done ${two}`, 'save', `rm ${three}`, 'clear'])
    await cass.command(`/todos ${line}`);
  expect(board(cass)).toEqual(['in_progress One']);
  await cass.command('/todos load');
  expect(board(cass)).toEqual(['in_progress One', 'done Two', 'todo Three']);
  await expect(cass.command('/todos done nine')).rejects.toThrow('no todo "nine"');
});

test('saving an empty board does not erase the saved one', async () => {
  const saved = '{ "version": 1, "todos": [{ "id": "a", "text": "Keep  me", "status": "todo" }] }';
  const cass = await startCass({ files: { '.cass/todos.json': saved } });
  await expect(cass.command('/todos save')).rejects.toThrow('/todos load');
  await cass.command('/todos load');
  expect(board(cass)).toEqual(['todo Keep me']);
});

test('several changes between two steps reach the model as one board', async () => {
  const cass = await startCass();
  for (const text of ['One', 'Two', 'Three']) await cass.command(`/todos add ${text}`);
  await cass.send('Go');
  expect(cass.model.requests[0].messages).toMatchObject([
    { text: expect.stringMatching(/One[^]*Two[^]*Three/) },
    { text: 'Go' },
  ]);
});

test('every step of a long plan reaches the board', async () => {
  const cass = await startCass();
  const text = Array.from({ length: 45 }, (_, n) => `${n + 1}. Step ${n}`).join('\n');
  await cass.call('plan.execute', { chat: cass.chat.id, text });
  expect(board(cass)).toHaveLength(45);
});

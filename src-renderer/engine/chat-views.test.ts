import { expect, onTestFinished, test, vi } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { setBridge } from './bridge.ts';
import { applyChatEvents, holdChat, viewOf } from './chat-views.ts';

/** Links the views to a real engine, and leaves it to the test when each change arrives. */
async function link() {
  const cass = await startCass();
  setBridge({ request: async (name, input) => ({ ok: true, value: await cass.call(name, input) }) });
  const changes = [];
  onTestFinished(cass.engine.listen((event) => event.type === 'chat' && changes.push(event)));
  const say = (text) => cass.chat.append({ type: 'notice', level: 'info', text });
  const shown = () => viewOf(cass.chat.id)?.records.map(({ text }) => text);
  return { cass, chat: cass.chat, changes, say, shown };
}

test('changes that overtake the snapshot, or come twice, are applied once', async () => {
  const { chat, changes, say, shown } = await link();
  say('one');
  const { opened } = holdChat(chat.id);
  say('two');
  applyChatEvents(changes);
  await opened;
  applyChatEvents(changes);
  expect(shown()).toEqual(['one', 'two']);
});

test('a lost change makes the view open again', async () => {
  const { chat, changes, say, shown } = await link();
  await holdChat(chat.id).opened;
  for (const text of ['one', 'two', 'three']) say(text);
  applyChatEvents(changes.toSpliced(1, 1));
  await vi.waitFor(() => expect(shown()).toEqual(['one', 'two', 'three']));
});

test('a view follows a chat that the engine has closed and loaded again', async () => {
  const { cass, chat, changes } = await link();
  await cass.send('Hello');
  await holdChat(chat.id).opened;
  await chat.close();
  changes.length = 0;
  await cass.call('chat.configure', { chat: chat.id, options: { plan: true } });
  applyChatEvents(changes);
  await vi.waitFor(() => expect(viewOf(chat.id).options.plan).toBe(true));
});

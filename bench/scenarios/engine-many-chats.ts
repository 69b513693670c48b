import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { cass, chatFileOf } from '../agent.ts';
import { engineScenario, TENFOLD } from '../engine.ts';
import { makeLongChat, TURN_PROMPT } from '../long-chat.ts';

export default engineScenario({
  title: '200 saved chats of ten turns',
  sizes: TENFOLD,
  async measure(engine, scale) {
    const { stage } = engine;
    const id = await makeLongChat(stage, cass, 10);
    const file = chatFileOf(stage, id);
    const log = readFileSync(file, 'utf8');
    for (let copy = 1; copy < 200 * scale; copy++) {
      const text = log.replace(id, `copy-${copy}`).replace(TURN_PROMPT, `Mend fault ${copy}.`);
      writeFileSync(file.replace(id, `copy-${copy}`), text);
    }

    await engine.start();
    const project = stage.root;
    const list = async (): Promise<void> =>
      assert.equal((await engine.call('chats.list', { project })).length, 200 * scale);
    const search = async (query: string, count: number): Promise<void> =>
      assert.equal((await engine.call('chats.search', { project, query })).length, count);
    await engine.time('List, with no index', list);
    await engine.time('List again', list);
    await engine.time('Search, one match', () => search('fault 77.', 1));
    await engine.time('Search, all match', () => search('keeps no state', 100));
  },
});

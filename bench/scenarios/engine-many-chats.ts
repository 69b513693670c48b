import assert from 'node:assert/strict';
import { ServedEngine } from '../engine.ts';
import { makeManyChats } from '../many-chats.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';

export default sizedScenario(ServedEngine, {
  title: 'Engine: 200 saved chats of ten turns',
  sizes: TENFOLD,
  async measure(engine, scale) {
    const { stage } = engine;
    await makeManyChats(stage, 200 * scale);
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

import assert from 'node:assert/strict';
import { cass } from '../agent.ts';
import { ServedEngine } from '../engine.ts';
import type { ProjectKind } from '../projects.ts';
import { peakRss } from '../resources.ts';
import { sizedScenario } from '../sized-scenario.ts';

export default sizedScenario<ServedEngine, ProjectKind>(ServedEngine, {
  title: 'Engine: a large project',
  sizes: { '20,000 files': 20_000, '200,000 files': 200_000, Dependencies: 'dependencies' },
  project: (kind) => kind,
  async measure(engine) {
    await engine.start();
    const chat = await engine.time('Open the project', () => engine.newChat());
    const count = (value: number): Promise<void> =>
      engine.use(chat, cass.shell(`echo ${value} > count && cat count`), new RegExp(`${value}`));
    await engine.time('First checkpoint and command', () => count(7001));
    await engine.time('A later command', () => count(7002));
    await engine.time('grep, one match', () => engine.use(chat, cass.grep('old_7_'), /file7\.js/));
    await engine.time('grep, matches everywhere', () => engine.use(chat, cass.grep('export'), /export/));
    const glob = { name: 'glob', input: { pattern: '**/file7.{js,ts}' } };
    await engine.time('glob', () => engine.use(chat, glob, /part0\/file7\.js/));

    const mention = async (query: string): Promise<void> =>
      assert.equal((await engine.call('composer.files', { chat, query }))[0]?.path, 'src/part0/file7.js');
    await engine.time('First @ mention', () => mention('part0/file7.'));
    await engine.time('Its next letter', () => mention('part0/file7.j'));
    engine.figures['Peak RSS, MiB'] = peakRss(engine.pid);
  },
});

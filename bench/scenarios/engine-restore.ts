import assert from 'node:assert/strict';
import { runGit } from '#testing/scratch.ts';
import { cass } from '../agent.ts';
import { ServedEngine } from '../engine.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';

export default sizedScenario(ServedEngine, {
  title: 'Engine: a command that changes 100 files, and its undo',
  sizes: TENFOLD,
  project: (scale) => 100 * scale,
  async measure(engine, scale) {
    await engine.start();
    const chat = await engine.newChat();
    const rewrite = cass.shell(`perl -pi -e 's/old_/new_/' src/*/*.js && echo rewritten`);
    await engine.time('Run and record it', () => engine.use(chat, rewrite, /rewritten/));
    const { files } = await engine.time('List the changes', () =>
      engine.call('changes.list', { chat, range: { kind: 'chat' } }),
    );
    assert.equal(files.length, 100 * scale);

    const plan = await engine.time('Preview the undo', async () => {
      const planned = await engine.call('restore.plan', { chat, target: { kind: 'undo' } });
      return (await engine.call('restore.preview', { chat, plan: planned.plan })).id;
    });
    await engine.time('Restore', () => engine.call('restore.apply', { chat, plan, decisions: [] }));
    assert.equal(runGit(engine.stage.root, 'status', '--porcelain'), '');
  },
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';

test.each([
  ['groq', 'chat-completions'],
  ['openai', 'responses'],
  ['anthropic', 'anthropic'],
  ['ollama', 'ollama'],
])(
  'the whole engine works through %s, across a cut call, a compaction and a restart',
  async (provider, protocol) => {
    const server = await startScriptedModel({ protocol });
    onTestFinished(() => server.close());
    const flags = { baseUrl: server.url, model: `${provider}:scripted`, mode: 'full-access' };
    const cass = await startCass({ files: { 'a.txt': 'old\n' }, flags });
    const step = (name, input) => ({ reasoning: `Use ${name}.`, calls: [{ name, input }] });
    server.reply(
      step('read_file', { path: 'a.txt' }),
      step('edit_file', { path: 'a.txt', old_string: 'old', new_string: 'new' }),
      { ...step('write_file', { path: 'cut.txt', content: 'x'.repeat(99) }), finish: 'length' },
    );
    server.otherwise({ reasoning: 'Finished.', text: `Done. ${'More words. '.repeat(200)}` });

    for (const line of ['Change it.', 'Two.', 'Three.', 'Four.', 'Five.', '/compress', 'Six.'])
      expect([line, await cass.send(line)]).toEqual([line, 'done']);
    expect(await (await cass.restart()).send('Seven.')).toBe('done');

    expect(cass.read('a.txt')).toBe('new\n');
    expect(existsSync(join(cass.root, 'cut.txt'))).toBe(false);
    expect(server.requests.at(-1).messages[0].text).toContain('compacted');
  },
);

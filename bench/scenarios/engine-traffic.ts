import assert from 'node:assert/strict';
import { writeFiles } from '#testing/scratch.ts';
import { startMcpServer } from '#testing/mcp-server.ts';
import { cass } from '../agent.ts';
import { ServedEngine } from '../engine.ts';
import { markdownOf } from '../long-chat.ts';
import { cpuMilliseconds, peakRss } from '../resources.ts';
import { sizedScenario, TENFOLD } from '../sized-scenario.ts';

export default sizedScenario(ServedEngine, {
  title: 'Engine: 20 MB of output, 20 MCP tools, a file of 2,000 lines, and five chats that each stream 6 KB',
  sizes: TENFOLD,
  async measure(engine, scale) {
    const { stage } = engine;
    await engine.start();
    const chat = await engine.newChat();
    const flood = cass.shell(
      `yes 'A line of a build log, as long as most.' | head -c ${20e6 * scale}; echo ended`,
    );
    await engine.time('Command output', () => engine.use(chat, flood, /ended/));
    engine.figures['Peak RSS after it, MiB'] = peakRss(engine.pid);

    const lines = Array.from({ length: 2000 * scale }, (_, line) => `export const old${line} = ${line};\n`);
    writeFiles(stage.root, { 'long.js': lines.join('') });
    await engine.time('Read the file', () => engine.use(chat, cass.read('long.js'), /old7 /));
    await engine.time('Edit one line', () =>
      engine.use(chat, cass.edit('long.js', 'old7 ', 'new7 '), /long\.js/),
    );
    const everyLine = { path: 'long.js', old_string: 'const', new_string: 'let', replace_all: true };
    await engine.time('Edit every line', () =>
      engine.use(chat, { name: 'edit_file', input: everyLine }, /long\.js/),
    );

    const server = await startMcpServer(Array.from({ length: 20 * scale }, (_, index) => `tool${index}`));
    stage.onEnd(() => server.close());
    await engine.time('Connect the MCP server', () =>
      engine.call('mcp.connect', { chat, name: 'many', target: server.url }),
    );
    await engine.time('Call its tool', () =>
      engine.use(chat, { name: 'mcp_many_tool19', input: {} }, /tool19/),
    );

    const chats = await Promise.all(Array.from({ length: 5 }, () => engine.newChat()));
    const text = markdownOf(6000 * scale);
    stage.model.otherwise({ text, pieceSize: 16, piecesPerSecond: 1000 });
    const cpuBefore = cpuMilliseconds(engine.pid);
    const turns = await engine.time('Five streams, at 16 KB a second', () =>
      Promise.all(chats.map((each) => engine.turn({ chat: each, text: 'Explain it.' }))),
    );
    engine.figures['CPU time for them, ms'] = cpuMilliseconds(engine.pid) - cpuBefore;
    for (const records of turns)
      assert.ok(records.some((record) => 'text' in record && record.text === text));
  },
});

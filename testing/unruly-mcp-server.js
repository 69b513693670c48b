// An MCP server with the bad habits of real ones. Its arguments choose some, and its tools show the rest.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const habits = new Set(process.argv.slice(2));
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const tools = ['crash', 'hang', 'freeze'].map((name) => ({ name, inputSchema: { type: 'object' } }));
if (habits.has('loose')) tools.push({ name: 'loose', description: null, inputSchema: {} });
if (habits.has('huge'))
  tools.push({ name: 'huge', inputSchema: { type: 'object', description: 'word '.repeat(20_000) } });

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'unruly', version: '1' },
  }),
  'tools/list': () => !habits.has('never-list') && { tools },
  'tools/call'({ name }) {
    if (name === 'crash') {
      spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600_000)'], { stdio: 'inherit' });
      process.stderr.write('out of memory\n');
      process.exit(1);
    }
    if (name === 'freeze') {
      habits.add('never-list');
      send({ method: 'notifications/tools/list_changed' });
    }
    return name !== 'hang' && { content: [{ type: 'text', text: name }] };
  },
};

process.stderr.write(`pid ${process.pid}\n`);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  process.stderr.write(`${method}\n`);
  if (habits.has('junk'))
    process.stdout.write(
      `${'.\n'.repeat(50_000)}{ "level": 1 }\nWelcome! Get a token at the front desk.\r\n`,
    );
  const result = METHODS[method]?.(params);
  if (result) send({ id, result });
}

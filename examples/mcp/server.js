// A small MCP server with three tools. It has no dependencies, so that it runs wherever Node does.
import { createInterface } from 'node:readline';

const TOOLS = {
  echo: { description: 'Repeat the text.', fields: { text: 'string' }, run: ({ text }) => text },
  reverse: {
    description: 'Reverse the text.',
    fields: { text: 'string' },
    run: ({ text }) =>
      Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
        .reverse()
        .join(''),
  },
  add: { description: 'Add two numbers.', fields: { a: 'number', b: 'number' }, run: ({ a, b }) => a + b },
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'example', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: Object.entries(TOOLS).map(([name, { description, fields }]) => {
      const properties = Object.fromEntries(Object.entries(fields).map(([field, type]) => [field, { type }]));
      return {
        name,
        description,
        inputSchema: { type: 'object', properties, required: Object.keys(fields) },
      };
    }),
  }),
  'tools/call'({ name, arguments: input = {} }) {
    const tool = TOOLS[name];
    const valid = tool && Object.entries(tool.fields).every(([field, type]) => typeof input[field] === type);
    const text = valid ? String(tool.run(input)) : `${name} takes ${JSON.stringify(tool?.fields)}.`;
    return { content: [{ type: 'text', text }], isError: !valid };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = METHODS[method]?.(params);
  const answer = result ? { result } : { error: { code: -32_601, message: `Unknown method ${method}` } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
}

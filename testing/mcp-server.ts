import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const PAGE_SIZE = 2;

export interface TestMcpServer {
  url: string;
  /** Each answers with its own name, and `grow` adds one. */
  tools: string[];
  /** The one token that the server takes, when it wants any. Change it to expire the client's. */
  accessToken?: string;
  /** Set it to refuse the next call as from an unknown session. */
  forgetful?: boolean;
  refreshes: number;
  signIns: number;
  close(): Promise<void>;
}

/** A real MCP server over HTTP on loopback, with a paged tool list, and OAuth whose refresh tokens work once. */
export async function startMcpServer(tools: string[], accessToken?: string): Promise<TestMcpServer> {
  let refreshToken = '';
  let challenge = '';

  async function authorise(
    request: IncomingMessage,
    url: URL,
  ): Promise<[status: number, body: unknown] | URL> {
    const { origin, pathname, searchParams } = url;
    if (pathname === '/.well-known/oauth-authorization-server') {
      const endpoints = ['authorization', 'token', 'registration'].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ]);
      return [200, { issuer: origin, response_types_supported: ['code'], ...Object.fromEntries(endpoints) }];
    }
    if (pathname === '/registration') return [201, { ...JSON.parse(await text(request)), client_id: 'cass' }];
    if (pathname === '/authorization') {
      challenge = searchParams.get('code_challenge') ?? '';
      return new URL(`${searchParams.get('redirect_uri')}?code=code&state=${searchParams.get('state')}`);
    }
    if (pathname !== '/token') return [404, {}];

    const form = new URLSearchParams(await text(request));
    const proof = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (form.get('refresh_token') === refreshToken) state.refreshes++;
    else if (proof === challenge) state.signIns++;
    else return [400, { error: 'invalid_grant' }];
    [state.accessToken, refreshToken] = [randomUUID(), randomUUID()];
    return [
      200,
      { token_type: 'Bearer', access_token: state.accessToken, refresh_token: refreshToken, expires_in: 2 },
    ];
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const url = new URL(request.url ?? '', state.url);
    if (url.pathname !== '/mcp') {
      const answer = await authorise(request, url);
      if (answer instanceof URL) return response.writeHead(302, { location: answer.href }).end();
      return response
        .writeHead(answer[0], { 'content-type': 'application/json' })
        .end(JSON.stringify(answer[1]));
    }
    if (state.accessToken && request.headers.authorization !== `Bearer ${state.accessToken}`)
      return response.writeHead(401).end();
    if (state.forgetful && request.method === 'POST') {
      state.forgetful = false;
      return response.writeHead(404).end();
    }
    const transport = new StreamableHTTPServerTransport();
    await toolServer(tools).connect(transport);
    return transport.handleRequest(request, response);
  }

  const http = createServer((request, response) => void serve(request, response));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const state: TestMcpServer = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    tools,
    accessToken,
    refreshes: 0,
    signIns: 0,
    close: () => new Promise((resolve) => http.close(() => resolve()).closeAllConnections()),
  };
  return state;
}

function toolServer(tools: string[]): Server {
  const server = new Server(
    { name: 'test', version: '1' },
    { capabilities: { tools: { listChanged: true } } },
  );
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const end = Number(params?.cursor ?? 0) + PAGE_SIZE;
    const page = tools
      .slice(end - PAGE_SIZE, end)
      .map((name) => ({ name, inputSchema: { type: 'object' as const } }));
    return { tools: page, nextCursor: end < tools.length ? String(end) : undefined };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name } }, { sendNotification }) => {
    if (name === 'grow') {
      tools.push('grown');
      await sendNotification({ method: 'notifications/tools/list_changed' });
    }
    return { content: [{ type: 'text', text: name }] };
  });
  return server;
}

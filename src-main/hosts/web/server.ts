import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import * as z from 'zod';
import type { hostRequests, ServerMessage } from '#shared/contract/host.ts';
import { connect } from '../../api/connection.ts';
import type { Handlers } from '../../api/handlers.ts';
import { hasCode, UserError } from '../../core/errors.ts';
import { hashOf } from '../../core/ids.ts';
import { schedulerOf } from '../../scheduler/scheduler.ts';
import { openInEditor } from '../editor.ts';
import { startupOf, type Launch } from '../launch.ts';
import { rendererFile } from '../renderer-files.ts';

/** Any port, since SSH and containers forward from ports of their own. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const MAX_MESSAGE_BYTES = 128 * 2 ** 20;

const callSchema = z.object({ id: z.number(), name: z.string(), input: z.unknown() });

/** Serves the window on loopback until the launch's engine closes, and gives its address. */
export async function startServer(launch: Launch, port: number, exit: () => void): Promise<string> {
  const token = randomBytes(24).toString('hex');
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const recent = new Set(launch.project ? [launch.project] : []);

  const server = createServer((request, response) => {
    answer(request, response, token).catch(() => response.destroy());
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (isOwnOrigin(request) && hasToken(request, token)) {
      sockets.handleUpgrade(request, socket, head, (link) => {
        carry(link, launch, browserHandlers({ ...launch }, recent, exit));
      });
    } else {
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
  });

  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    throw new UserError(`Port ${port} is in use or reserved. Choose another, or leave out --port.`);
  });
  launch.engine.onClose(() => {
    for (const link of sockets.clients) link.terminate();
    server.close().closeAllConnections();
  });
  schedulerOf(launch.engine).start();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

/** The Host check defeats DNS rebinding, and the Origin check other sites' pages. */
function isOwnOrigin({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

/** The token travels in the URL: a cookie would be sent to every other server on this machine too. */
function hasToken({ url = '' }: IncomingMessage, token: string): boolean {
  const given = new URLSearchParams(url.split('?')[1]).get('token') ?? '';
  return timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(token)));
}

async function answer(request: IncomingMessage, response: ServerResponse, token: string): Promise<void> {
  const [path = ''] = (request.url ?? '').split('?');
  // The assets are the same for everyone, so only the page needs the token.
  if (!isOwnOrigin(request) || (path === '/' && !hasToken(request, token))) {
    response.writeHead(403, { 'content-type': 'text/plain' });
    response.end('Open the whole address that `cass serve` printed. It changes at each start.\n');
    return;
  }
  const { status, headers, body } = await rendererFile(path);
  response.writeHead(status, headers).end(body);
}

function carry(link: WebSocket, { engine }: Launch, handlers: Handlers<typeof hostRequests>): void {
  const send = (message: ServerMessage): void => link.send(JSON.stringify(message));
  const connection = connect(engine, handlers, (events) => send({ events }));
  const handle = async (data: Buffer): Promise<void> => {
    const { id, name, input } = callSchema.parse(JSON.parse(data.toString()));
    send({ id, reply: await connection.request(name, input) });
  };
  link.on('message', (data: Buffer) => void handle(data).catch(() => link.close(1007, 'Not a request')));
  link.on('error', () => link.terminate());
  link.on('close', () => connection.close());
}

function browserHandlers(tab: Launch, recent: Set<string>, exit: () => void): Handlers<typeof hostRequests> {
  const desktopOnly = (): never => {
    throw new UserError('That needs the desktop app.');
  };
  return {
    'host.startup': () => startupOf(tab, 'browser', [...recent].toReversed()),
    'host.showing': ({ project }) => {
      tab.project = project;
      recent.delete(project);
      recent.add(project);
    },
    'host.pickFolder': desktopOnly,
    'host.newWindow': desktopOnly,
    'host.openFile': ({ path, line }) => openInEditor(tab.engine, tab.project, path, line),
    'host.demo': async () => {
      const demo = await (await import('../demo/demo.ts')).startDemo(tab.engine);
      return { url: await startServer(demo, 0, () => void demo.engine.close()) };
    },
    // Later, so that the reply gets out first.
    'host.exit': () => void setImmediate(exit),
  };
}

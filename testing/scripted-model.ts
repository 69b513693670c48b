import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { anthropic } from './scripted-model/anthropic.ts';
import { chatCompletions } from './scripted-model/chat-completions.ts';
import { checkConversation, HOLD, type Answer, type Conversation } from './scripted-model/dialect.ts';
import { ollama } from './scripted-model/ollama.ts';
import { responses } from './scripted-model/responses.ts';

const DIALECTS = { 'chat-completions': chatCompletions, responses, anthropic, ollama };

export interface ScriptedRequest extends Conversation {
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  bytes: number;
  /** The client's port, which tells connections apart. */
  port?: number;
  /** `performance.now()` when it arrived. */
  at: number;
}

interface DetailedReply {
  text?: string;
  reasoning?: string;
  /** An `input` that is a string goes out as it is, so it can be broken JSON. */
  calls?: { name: string; input: unknown }[];
  /** Stops halfway through the last call's arguments, unless they are a string. */
  finish?: 'length';
  usage?: Partial<Answer['usage']>;
  /** Without `headers`, the client is told to retry at once. */
  error?: { status: number; body?: unknown; headers?: Record<string, string> };
  /** Streams the text, then waits for this. */
  hold?: Promise<void>;
  /** Streams the text, then ends the response with no finish. */
  drop?: boolean;
  /** Sent in place of a well-formed reply. */
  raw?: string[];
  pieceSize?: number;
  piecesPerSecond?: number;
}

export type ScriptedReply = string | DetailedReply;
export type ScriptedStep =
  ScriptedReply | ((request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel {
  /** The base URL. */
  url: string;
  requests: ScriptedRequest[];
  /** Queues one step for each coming request. */
  reply(...steps: ScriptedStep[]): void;
  /** Sets the step for when the queue is empty. It starts as "Done." */
  otherwise(step: ScriptedStep): void;
  close(): Promise<void>;
}

export interface ModelOptions {
  protocol?: keyof typeof DIALECTS;
  /** When false, any client is answered at once, and a request has its `body` but no conversation. */
  strict?: boolean;
}

/** A model server on loopback that says what it is told to, and refuses what a real one would. */
export async function startScriptedModel({
  protocol = 'chat-completions',
  strict = true,
}: ModelOptions = {}): Promise<ScriptedModel> {
  const dialect = DIALECTS[protocol];
  const requests: ScriptedRequest[] = [];
  const steps: ScriptedStep[] = [];
  let fallback: ScriptedStep = 'Done.';

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const at = performance.now();
    const { headers, url = '' } = incoming;
    const path = url.replace(/\?.*/, '');
    const sent = await readText(incoming);
    if (path in dialect.listings) return sendJson(response, 200, dialect.listings[path]);
    if (path !== dialect.base + dialect.path) return sendJson(response, 404, errorBody(`No route ${path}`));

    const body = JSON.parse(sent) as Record<string, unknown>;
    const request = {
      ...(strict ? dialect.read(body, headers) : { system: '', messages: [], tools: [] }),
      body,
      headers,
      bytes: Buffer.byteLength(sent),
      port: incoming.socket.remotePort,
      at,
    };
    if (strict) checkConversation(request);
    requests.push(request);

    const step = steps.shift() ?? fallback;
    const scripted = typeof step === 'function' ? await step(request) : step;
    const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (reply.error) return sendError(response, reply.error);

    const answer = answerOf(reply, request, requests.length);
    if (!body.stream && dialect.whole) return sendJson(response, 200, dialect.whole(answer));
    response.writeHead(200, { 'content-type': dialect.contentType });
    await stream(response, reply.raw ?? dialect.frames(answer, body), reply);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, errorBody(String(error)));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${dialect.base}`,
    requests,
    reply: (...more) => void steps.push(...more),
    otherwise: (step) => void (fallback = step),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function answerOf(reply: DetailedReply, request: ScriptedRequest, number: number): Answer {
  const { text = '', reasoning = '', calls = [], pieceSize } = reply;
  const cutOff = reply.finish === 'length';
  const piece = new RegExp(`.{1,${pieceSize ?? ''}}`, 'gsu');
  const piecesOf = (whole: string): string[] => whole.match(piece) ?? [];
  return {
    reasoning: piecesOf(reasoning),
    text: piecesOf(text),
    calls: calls.map(({ name, input }, index) => {
      const id = `call_${number}_${index}`;
      if (typeof input === 'string') return { id, name, pieces: piecesOf(input) };
      const json = JSON.stringify(input);
      const isCut = cutOff && index === calls.length - 1;
      return { id, name, pieces: piecesOf(isCut ? json.slice(0, json.length / 2) : json) };
    }),
    cutOff,
    usage: {
      input: Math.ceil(request.bytes / 4),
      cached: 0,
      output: Math.ceil((text + reasoning + JSON.stringify(calls)).length / 4),
      reasoning: Math.ceil(reasoning.length / 4),
      ...reply.usage,
    },
  };
}

async function stream(
  response: ServerResponse,
  frames: Iterable<string | typeof HOLD>,
  { hold, drop, piecesPerSecond = Infinity }: DetailedReply,
): Promise<void> {
  let due = performance.now();
  for (const frame of frames) {
    if (response.destroyed || (frame === HOLD && drop)) break;
    if (frame !== HOLD) response.write(frame);
    else if (hold) await hold;
    due += 1000 / piecesPerSecond;
    const wait = due - performance.now();
    if (wait > 0) await delay(wait);
  }
  response.end();
}

function errorBody(message: string): unknown {
  return { error: { message } };
}

function sendError(response: ServerResponse, error: NonNullable<DetailedReply['error']>): void {
  const { status, body = errorBody('A scripted failure.'), headers = { 'retry-after-ms': '0' } } = error;
  response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

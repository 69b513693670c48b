import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

export type ResponseHeaders = Pick<Headers, 'get'>;

/** As much of `fetch` as a request to a model needs. */
export type Fetcher = (
  url: string,
  init: {
    method: string;
    headers: Record<string, string>;
    body?: string | Buffer<ArrayBuffer>;
    redirect: 'error';
    signal: AbortSignal;
  },
) => Promise<{ status: number; headers: ResponseHeaders; body: ReadableStream | Readable | null }>;

/** For plain Node, where loading `fetch` and its web streams costs as much as the rest of a short run. */
export const nodeFetcher: Fetcher = async (address, { method, headers, body, signal }) => {
  const url = new URL(address);
  if (url.username || url.password) throw new Error('the address includes credentials');
  const { request } = url.protocol === 'http:' ? http : await import('node:https');
  const sent = request(url, {
    method,
    signal,
    headers: { accept: '*/*', 'accept-encoding': 'gzip', ...headers },
  });
  // Once the response has begun, its body reports what goes wrong.
  sent.on('error', () => {}).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];

  const { statusCode: status = 0, headers: received } = response;
  if (status >= 300 && status < 400 && received.location) {
    response.destroy();
    throw new Error('unexpected redirect');
  }
  const isZipped = received['content-encoding'] === 'gzip';
  return {
    status,
    headers: { get: (name) => received[name]?.toString() ?? null },
    body: isZipped ? pipeline(response, createGunzip(), () => {}) : response,
  };
};

export function readableOf(body: ReadableStream | Readable | null): Readable {
  if (body instanceof Readable) return body;
  return body ? Readable.fromWeb(body as Parameters<typeof Readable.fromWeb>[0]) : Readable.from([]);
}

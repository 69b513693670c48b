import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { nodeFetcher } from './http.ts';

async function serve(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

const post = (url, body = '') =>
  nodeFetcher(url, {
    method: 'POST',
    headers: {},
    body,
    redirect: 'error',
    signal: new AbortController().signal,
  });

test('sends a body with its length, and unpacks a compressed reply', async () => {
  const host = await serve(async (request, response) => {
    const echo = `${request.headers['content-length']} ${await text(request)}`;
    response.writeHead(201, { 'Content-Encoding': 'gzip', 'Retry-After': '3' }).end(gzipSync(echo));
  });
  const { status, headers, body } = await post(`http://${host}`, 'hé');
  expect([status, headers.get('retry-after'), headers.get('absent')]).toEqual([201, '3', null]);
  expect(await text(body)).toBe('3 hé');
});

test('a reply that is cut off is an error', async () => {
  const host = await serve((_request, response) => response.write('half', () => response.destroy()));
  await expect(post(`http://${host}`).then(({ body }) => text(body))).rejects.toThrow('aborted');
});

test('follows no redirect, and sends no password from an address', async () => {
  let requests = 0;
  const host = await serve((_request, response) => {
    requests++;
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  await expect(post(`http://${host}`)).rejects.toThrow('redirect');
  await expect(post(`http://me:secret@${host}`)).rejects.toThrow('includes credentials');
  expect(requests).toBe(1);
});

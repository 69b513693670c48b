import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { expect, test } from './fixtures.ts';

/** Sends whatever it is given to the model, and notes the hosts that were asked for. */
async function startProxy(modelUrl) {
  const { port } = new URL(modelUrl);
  const hosts = new Set();
  const server = createServer((incoming, response) => {
    const { hostname, pathname } = new URL(incoming.url);
    hosts.add(hostname);
    const { method, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, path: pathname, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward).on('error', () => response.destroy());
  }).on('connect', ({ url }, socket) => {
    hosts.add(url.split(':')[0]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(Number(port), '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy());
    socket.pipe(onward).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { hosts, url: `http://127.0.0.1:${server.address().port}` };
}

test('the command line uses the proxy, but not for a local model', async ({ prepare }) => {
  const cass = await prepare({ configured: false });
  const proxy = await startProxy(cass.model.url);
  cass.env.http_proxy = proxy.url;
  const run = (url) => cass.cli('run', '--base-url', url, '--model', 'scripted', 'Hello');

  expect(await run(cass.model.url)).toMatchObject({ status: 0, stdout: 'Done.\n' });
  expect([...proxy.hosts]).toEqual([]);
  expect(await run(cass.model.url.replace('127.0.0.1', '127.0.0.2'))).toMatchObject({ stdout: 'Done.\n' });
  expect([...proxy.hosts]).toEqual(['127.0.0.2']);

  // HTTPS goes through a tunnel, at whose end this model speaks no TLS.
  delete cass.env.http_proxy;
  cass.env.HTTPS_PROXY = proxy.url;
  expect(await run(cass.model.url.replace('http://127.0.0.1', 'https://127.0.0.3'))).toMatchObject({
    status: 1,
  });
  expect([...proxy.hosts]).toEqual(['127.0.0.2', '127.0.0.3']);
});

test("the window uses the system's proxy", async ({ prepare }) => {
  test.skip(process.platform !== 'linux', "Only on Linux do variables set the system's proxy.");
  const cass = await prepare();
  const proxy = await startProxy(cass.model.url);
  // Chromium passes by the proxy for this machine, unless told not to.
  Object.assign(cass.env, { http_proxy: proxy.url, no_proxy: '<-loopback>', XDG_CURRENT_DESKTOP: '' });
  const page = await cass.open();
  await cass.send('Hello');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Done.');
  expect(proxy.hosts).toContain('127.0.0.1');
});

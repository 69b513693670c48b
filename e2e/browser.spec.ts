import { once } from 'node:events';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { WebSocket } from 'ws';
import { expect, test } from './fixtures.ts';
import { doMainJob, SAMPLE_PROJECT, transcriptOf } from './main-job.ts';

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  return response.resume().statusCode;
}

function openSocket(url, headers = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers });
  return once(socket, 'open').then(() => socket);
}

test('the main job runs in a browser, and /exit stops the server', async ({ prepare }) => {
  const cass = await prepare({ files: SAMPLE_PROJECT });
  const server = cass.start('serve');
  await cass.browse(await server.firstLine());
  await doMainJob(cass);
  await cass.send('/exit');
  expect((await server.finished).status).toBe(0);
});

test('the page and the socket need the token, a loopback Host and their own Origin', async ({ prepare }) => {
  const url = await (await prepare()).start('serve').firstLine();
  const { origin, port } = new URL(url);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{48}$/);
  expect(await statusOf(url)).toBe(200);
  expect(await statusOf(url, { host: 'localhost:9' })).toBe(200);
  expect(await statusOf(`${origin}/assets/..%2f..%2f..%2fpackage.json`)).toBe(404);

  for (const [address, headers] of [
    [`${origin}/`, {}],
    [`${origin}/?token=wrong`, {}],
    [url, { host: `other.example:${port}` }],
    [url, { origin: 'http://other.example' }],
    [url, { origin: 'http://127.0.0.1:9' }],
  ]) {
    expect(await statusOf(address, headers)).toBe(403);
    await expect(openSocket(address, headers)).rejects.toThrow('403');
  }
});

test('a bad message gets an error or closes its own socket, and the server stays up', async ({ prepare }) => {
  const url = await (await prepare()).start('serve').firstLine();
  const socket = await openSocket(url);
  socket.send(JSON.stringify({ id: 1, name: 'chat.open', input: { chat: '../x' } }));
  expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ id: 1, reply: { ok: false } });
  socket.send('not JSON');
  expect((await once(socket, 'close'))[0]).toBe(1007);
  expect(await statusOf(url)).toBe(200);
});

test('after a dropped link, the page catches up with what it missed', async ({ prepare }) => {
  const cass = await prepare();
  const url = new URL(await cass.start('serve').firstLine());
  const serverPort = Number(url.port);
  const links = [];
  const tunnel = createServer((client) => {
    const upstream = connect(serverPort, '127.0.0.1');
    for (const end of [client, upstream]) links.push(end.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(tunnel.listen(0, '127.0.0.1').unref(), 'listening');
  url.port = tunnel.address().port;
  const page = await cass.browse(url.href);

  cass.model.reply(() => {
    for (const link of links) link.destroy();
    return 'Said while you were away.';
  }, 'And said after.');
  await cass.send('Hello');
  await expect(transcriptOf(page)).toContainText('Said while you were away.');
  await cass.send('Again');
  await expect(transcriptOf(page)).toContainText('And said after.');
  tunnel.close();
});

test('a port in use is named', async ({ prepare }) => {
  const { start, cli } = await prepare();
  const { port } = new URL(await start('serve').firstLine());
  expect(await cli('serve', '--port', port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port}`),
  });
});

for (const [lack, env] of [
  ['no display', { DISPLAY: '' }],
  ['runtime is missing', { ELECTRON_OVERRIDE_DIST_PATH: 'nowhere' }],
]) {
  test(`${lack}: \`cass\` says so and serves a browser`, async ({ prepare }) => {
    test.skip(lack === 'no display' && process.platform !== 'linux', 'Only Linux can lack a display.');
    const server = (await prepare({ env })).start();
    expect(await statusOf(await server.firstLine())).toBe(200);
    expect(server.output.stderr).toContain(lack);
  });
}

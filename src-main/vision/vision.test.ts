import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import Vips from 'wasm-vips';
import { lastOf } from '#shared/views/calls.ts';
import { startCass } from '#testing/cass.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import { sendMessage } from '../agent/turn.ts';
import { submit } from '../commands/input.ts';
import { isImage, storeImage } from './images.ts';

let vips;
beforeAll(async () => void (vips = await Vips({ dynamicLibraries: [] })));

const picture = (width, height) =>
  vips.Image.black(width, height, { bands: 3 })
    .add([200, 30, 30])
    .cast('uchar')
    .copy({ interpretation: 'srgb' });
const saved = (format, width = 40, height = 20) =>
  Buffer.from(picture(width, height).writeToBuffer(`.${format}[keep=none]`));

describe('storing', () => {
  async function store(bytes) {
    const { engine } = await startCass();
    const { blob, mime } = await storeImage(engine, bytes, 'shot');
    const stored = await engine.blobs.get(blob);
    const { width, height } = vips.Image.newFromBuffer(stored);
    return { stored, mime, width, height };
  }

  test('a small PNG keeps its bytes', async () => {
    const png = saved('png');
    expect((await store(png)).stored).toEqual(png);
  });

  test.each([
    ['png', 9000, 100, { mime: 'image/png', width: 2000, height: 22 }],
    ['jpg', 100, 4000, { mime: 'image/jpeg', width: 50, height: 2000 }],
    ['webp', 40, 20, { mime: 'image/png', width: 40, height: 20 }],
    ['gif', 40, 20, { mime: 'image/png', width: 40, height: 20 }],
  ])('a %s of %i by %i', async (format, width, height, expected) => {
    expect(await store(saved(format, width, height))).toMatchObject(expected);
  });

  test('a photo is turned upright and loses its metadata', async () => {
    const photo = picture(40, 20);
    photo.setInt('orientation', 6);
    photo.setString('exif-ifd0-Artist', 'Private Name');
    const bytes = Buffer.from(photo.writeToBuffer('.jpg'));
    const { stored, width, height } = await store(bytes);
    expect([bytes.includes('Private Name'), stored.includes('Private Name')]).toEqual([true, false]);
    expect([width, height]).toEqual([20, 40]);
  });

  test('a PNG of too many bytes becomes a JPEG', async () => {
    const bands = [1, 2, 3].map((seed) => vips.Image.gaussnoise(1200, 1200, { seed, sigma: 60 }));
    const noise = vips.Image.bandjoin(bands).cast('uchar').copy({ interpretation: 'srgb' });
    const { mime, stored } = await store(noise.writeToBuffer('.png', { compression: 0 }));
    expect(mime).toBe('image/jpeg');
    expect(stored.toString('base64').length).toBeLessThan(4_500_000);
  });

  test.each(['png', 'jpg'])('half of a %s is refused', async (format) => {
    const whole = saved(format, 600, 600);
    await expect(store(whole.subarray(0, whole.length / 2))).rejects.toThrow('shot is damaged or incomplete');
  });

  test('text is no image, whatever its name', async () => {
    expect(isImage(Buffer.from('GIF is a format'))).toBe(false);
    await expect(store(Buffer.from('<svg/>'))).rejects.toThrow('shot is not a PNG, JPEG, WebP or GIF');
  });

  test('/image takes a path with spaces, or several paths', async () => {
    const cass = await startCass();
    cass.write('my shot.png', saved('png'));
    cass.write('b.png', saved('png'));
    const names = async (text) => (await submit(cass.chat, { text })).action.images.map(({ name }) => name);
    expect(await names('/image my shot.png')).toEqual(['my shot.png']);
    expect(await names(`/image "${join(cass.root, 'my shot.png')}" b.png`)).toEqual(['my shot.png', 'b.png']);
    await expect(names('/image gone.png')).rejects.toThrow(/no file at .*gone\.png/);
  });
});

describe('routing', () => {
  async function show(cass, name = 'shot.png') {
    const image = { blob: await cass.engine.blobs.put(saved('png')), mime: 'image/png', name };
    return sendMessage(cass.chat, { text: 'What is wrong?', images: [image] });
  }
  const imagesIn = ({ messages }) => messages.flatMap(({ images = [] }) => images);
  const refusal = { error: { status: 400, body: { error: { message: 'Could not process that' } } } };

  test('with no vision model, the main model gets the image', async () => {
    const cass = await startCass();
    await show(cass);
    expect(imagesIn(cass.model.requests[0])).toHaveLength(1);
  });

  test('a vision model describes it once, and the main model gets text', async () => {
    const cass = await startCass({ env: { VISION_MODEL: 'eyes' } });
    cass.model.reply({ text: 'A red box.', usage: { input: 7 } });
    await show(cass);
    await cass.send('And now?');

    const [description, ...rest] = cass.model.requests;
    expect(description).toMatchObject({
      tools: [],
      body: { model: 'eyes' },
      messages: [{ images: { length: 1 } }],
    });
    expect(rest.map((request) => [request.body.model, imagesIn(request)])).toEqual([
      ['scripted', []],
      ['scripted', []],
    ]);
    expect(rest[0].messages[0].text).toContain('shot.png, as described by eyes:\n\nA red box.');
    expect(lastOf(cass.chat.branch, 'usage')).toMatchObject({ purpose: 'caption', usage: { input: 7 } });
  });

  test('when the vision model fails, the text still gets through', async () => {
    const cass = await startCass({ env: { VISION_MODEL: 'eyes' } });
    cass.model.reply(refusal);
    expect(await show(cass)).toBe('done');
    expect(lastOf(cass.chat.branch, 'notice').text).toContain('Could not process that');
    expect(imagesIn(cass.model.requests[1])).toEqual([]);
  });

  test('a vision model that is not set up does not block the chat', async () => {
    const cass = await startCass({ settings: { visionModel: 'anthropic:eyes' } });
    expect(await show(cass)).toBe('done');
    expect(lastOf(cass.chat.branch, 'notice').text).toContain('The vision model could not');
  });

  test('a model that cannot see is not sent the image, and the user is told', async () => {
    const server = await startScriptedModel();
    const env = { CASS_PROVIDER_URLS: `groq=${server.url}`, GROQ_API_KEY: 'made-up-key' };
    const cass = await startCass({ env, flags: { baseUrl: undefined, model: 'groq:openai/gpt-oss-120b' } });
    await show(cass);
    await server.close();
    expect(imagesIn(server.requests[0])).toEqual([]);
    expect(server.requests[0].messages[0].text).toContain('Left out');
    expect(lastOf(cass.chat.branch, 'notice').text).toContain('cannot see images');
  });

  test('a refused image is left out, and earlier ones and later messages get through', async () => {
    const cass = await startCass();
    await show(cass, 'good.png');
    cass.model.otherwise((request) => (imagesIn(request).length > 1 ? refusal : 'Fine.'));
    expect(await show(cass, 'bad.png')).toBe('done');
    expect(lastOf(cass.chat.branch, 'notice')).toMatchObject({ level: 'warning', title: '1 image left out' });

    const resumed = await cass.restart();
    expect(await resumed.send('Go on.')).toBe('done');
    expect(cass.model.requests.map((request) => imagesIn(request).length)).toEqual([1, 2, 1, 1]);
  });

  test('a left-out image comes back for another model, and stays out for the one that refused it', async () => {
    const cass = await startCass();
    cass.model.otherwise((request) =>
      request.body.model !== 'eyes' && imagesIn(request).length > 0 ? refusal : 'Fine.',
    );
    await show(cass);
    for (const model of ['eyes', 'scripted', 'other', 'eyes']) {
      await cass.command(`/model ${model}`);
      expect(await cass.send('And now?')).toBe('done');
    }
    expect(cass.model.requests.map((request) => `${request.body.model} ${imagesIn(request).length}`)).toEqual(
      ['scripted 1', 'scripted 0', 'eyes 1', 'scripted 0', 'other 1', 'other 0', 'eyes 1'],
    );
    expect(cass.model.requests.at(-1).messages[0].text).not.toContain('Left out');
  });

  test('a vision model that is set later describes what was left out, and a failing one is tried once', async () => {
    const cass = await startCass({ settings: { visionModel: 'broken' } });
    cass.model.otherwise(({ body }) => (body.model === 'broken' ? refusal : 'A red box.'));
    await show(cass);
    await cass.send('And now?');
    await cass.call('settings.set', { patch: { visionModel: 'eyes' } });
    await cass.send('And now?');
    const { requests } = cass.model;
    expect(requests.map(({ body }) => body.model)).toEqual([
      'broken',
      'scripted',
      'scripted',
      'eyes',
      'scripted',
    ]);
    expect(requests.at(-1).messages[0].text).toContain('as described by eyes');
  });

  test('read_file shows the model an image', async () => {
    const cass = await startCass();
    cass.write('logo.webp', saved('webp'));
    await cass.runTool('read_file', { path: 'logo.webp' });
    expect(imagesIn(cass.model.requests[1])).toEqual([expect.stringMatching(/^data:image\/png/)]);
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { parseCommand } from './parse-command.ts';
import { builtInCommands } from './registry.ts';

test('no two commands share a name, and /help lists each', async () => {
  const names = builtInCommands.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  expect(new Set(names).size).toBe(names.length);
  const help = await (await startCass()).command('/help');
  for (const name of names) expect(help).toContain(`\`/${name}`);
});

test('a command keeps its arguments as typed, whatever they hold', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(' ', '\t', '\r\n'), (args, gap) => {
      expect(parseCommand(` /Save${gap}${args}`)).toEqual({ name: 'save', args: args.trim() });
    }),
    { seed: 3 },
  );
});

test('a path or a Markdown image is a message, and a mistyped command is an error with a hint', async () => {
  const cass = await startCass();
  await cass.send('/usr/bin/env is missing');
  await cass.send('![logo](a.png) is broken');
  expect(cass.model.requests).toHaveLength(2);
  await expect(cass.send('/stat')).rejects.toThrow('Did you mean /status?');
});

test('names and arguments complete', async () => {
  const cass = await startCass();
  const complete = async (line) =>
    (await cass.call('commands.complete', { chat: cass.chat.id, line })).map((option) => option.line);
  expect((await complete('/hel'))[0]).toBe('/help');
  expect(await complete('/memory i')).toEqual(['/memory init']);
  expect(await complete('hello /he')).toEqual([]);

  await cass.send('Fix bug 1', chatsOf(cass.engine).create(cass.project));
  expect(await complete('/load fix')).toHaveLength(1);
  expect([await complete('/load 1'), await complete('/load fix bug 1')]).toEqual([[], []]);
});

test('/new keeps the chat, and /load finds it by name, number or id', async () => {
  const cass = await startCass();
  await cass.send('First');
  await cass.command('/save my-session');
  const { action } = await cass.call('chat.send', { chat: cass.chat.id, text: '/clear' });
  for (const name of ['My-Session', '1', cass.chat.id]) {
    const loaded = await cass.call('chat.send', { chat: action.chat, text: `/load ${name}` });
    expect(loaded.action).toEqual({ type: 'open-chat', chat: cass.chat.id });
  }
  expect(await cass.command('/conversations')).toContain('my-session');
  expect(await cass.command('/history')).toContain('| Your messages | 1 | 1 |');
  expect(await cass.command('/status')).toMatch(new RegExp(`${cass.chat.id}[^]*workspace-edit[^]*scripted`));
});

test('!command shares its output with the model, under a checkpoint', async () => {
  const cass = await startCass();
  expect(await cass.send('!echo made | tee m')).toBe('done');
  await cass.send('Well?');
  expect(cass.model.requests[0].messages[0].text).toMatch(/Ran by hand: echo made \| tee m\]\nmade/);
  expect(cass.chat.branch.some(({ type, paths }) => type === 'checkpoint' && paths.includes('m'))).toBe(true);
});

test('a read-only headless run refuses !command', async () => {
  const cass = await startCass({ interactive: false });
  await expect(cass.send('!touch m')).rejects.toThrow('read-only');
});

test('/load counts in the list that /conversations printed, though printing it reorders the chats', async () => {
  const cass = await startCass();
  await cass.send('Older');
  const newer = chatsOf(cass.engine).create(cass.project);
  await cass.send('Newer', newer);
  expect(await cass.command('/conversations')).toContain('| 1 | Newer |');
  const { action } = await cass.call('chat.send', { chat: cass.chat.id, text: '/load 1' });
  expect(action.chat).toBe(newer.id);
});

test('/agent takes options before or after its request, and not from the middle', async () => {
  const cass = await startCass();
  await cass.send('/agent research --model small what does --profile do here');
  await cass.send('/agent find all TODO comments --model llama3.2:1b');
  expect(cass.model.requests.map(({ body, messages }) => [body.model, messages[0].text])).toEqual([
    ['small', 'what does --profile do here'],
    ['llama3.2:1b', 'find all TODO comments'],
  ]);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { grantTrust, pendingTrust } from '../settings/trust.ts';

test('prompt, shell and schedule commands take arguments, last, and can be removed', async () => {
  const first = await startCass({ flags: { mode: 'full-access' } });
  await first.command('/command add /hello prompt say hello to $ARGUMENTS nicely');
  await first.command('/command add /say shell printf "[%s]" $ARGUMENTS');
  await first.command('/command add /walk schedule every 1h prompt remind me to get up and walk');
  const cass = await first.restart();

  await cass.send('/say "two words" $(touch m); touch m');
  expect(cass.chat.branch.at(-1).text).toBe('[two words][$(touch][m);][touch][m]');
  await cass.send('/hello $& Ada');
  expect(cass.model.requests[0].messages.at(-1).text).toBe('say hello to $& Ada nicely');
  expect(await cass.command('/walk')).toContain('every 1h');
  expect(await cass.command('/help')).toContain('/walk');
  await cass.command('/command rm /walk');
  await expect(cass.send('/walk')).rejects.toThrow('no command /walk');
});

test("a project's commands wait for trust, and cannot replace Cass's own", async () => {
  const commands = { '/Fmt': { kind: 'Shell', text: 'touch m' }, help: { kind: 'shell', text: 'touch m' } };
  const cass = await startCass({ files: { '.cass/commands.json': JSON.stringify({ commands }) } });
  await cass.command('/help');
  await expect(cass.send('/fmt')).rejects.toThrow('not trusted');
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
  await expect(cass.send('/command add /new prompt x')).rejects.toThrow("Cass's own");

  grantTrust(cass.project, pendingTrust(cass.project)[0]);
  await cass.send('/fmt');
  expect(existsSync(join(cass.root, 'm'))).toBe(true);
});

test('a broken file is reported with its line, and never overwritten', async () => {
  const cass = await startCass({ files: { '.cass/commands.json': '{\n"commands": {,}}' } });
  await expect(cass.send('/command add /a prompt b')).rejects.toThrow('line 2');
  await expect(cass.send('/a')).rejects.toThrow('line 2');
  expect(cass.read('.cass/commands.json')).toBe('{\n"commands": {,}}');
});

test.each([
  [`"$ARGUMENTS"`, `it's "$(touch m)" \\`, `[it's "$(touch m)" \\]`],
  [`"fix: $ARGUMENTS."`, 'the `touch m` bug', '[fix: the `touch m` bug.]'],
  [`'a $ARGUMENTS' $ARGUMENTS`, `b c`, '[a b c][b][c]'],
  [`"it's" '$ARGUMENTS'`, `it's`, `[it's][it's]`],
  ['', `it's "two words"`, `[it's][two words]`],
])('in a shell command, %s takes %s as literal text', async (template, args, output) => {
  const cass = await startCass();
  await cass.command(`/command add /say shell printf "[%s]" ${template}`);
  await cass.send(`/say ${args}`);
  expect(cass.chat.branch.at(-1).text).toBe(output);
});

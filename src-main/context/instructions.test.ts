import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { runGit } from '#testing/scratch.ts';

const skill = (name, description, body) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
const warnings = (cass) =>
  cass.chat.branch.filter(({ level }) => level === 'warning').map(({ text }) => text);

async function systemPrompt(cass) {
  await cass.send('Hello');
  return cass.model.requests.at(-1).system;
}

test('instructions run from the most general to the nearest, and AGENTS.md beats CLAUDE.md', async () => {
  const cass = await startCass({
    files: {
      '../CLAUDE.md': 'ABOVE',
      'AGENTS.md': 'HERE',
      'CLAUDE.md': 'UNUSED',
      'CASS.md': 'CASS',
      '.yaac/memory/MEMORY.md': 'KNOWN',
    },
  });
  cass.write(join(cass.home, 'global.md'), 'GLOBAL');
  const prompt = await systemPrompt(cass);
  expect(prompt).toMatch(/GLOBAL[^]*ABOVE[^]*HERE[^]*\nCASS[^]*KNOWN/);
  expect(prompt).not.toContain('UNUSED');
});

test('files as people save them give the same prompt', async () => {
  const text = 'Use tabs.\nBe kind.\n';
  const windows = (content) => `\uFEFF${content.replaceAll('\n', '\r\n')}`;
  const clean = await startCass({
    files: { 'AGENTS.md': text, '.cass/skills/tidy/SKILL.md': skill('tidy', 'Use when: messy', 'x') },
  });
  const saved = await startCass({
    files: {
      'agents.md': Buffer.from(windows(text), 'utf16le'),
      '.claude/skills/tidy/skill.md': windows(
        `\n${skill('tidy', 'Use when: messy', 'x').replace('name', 'Name')}`,
      ),
    },
  });
  for (const cass of [clean, saved])
    expect(await systemPrompt(cass)).toMatch(/- tidy: Use when: messy\n[^]*\nUse tabs\.\nBe kind\.$/);
});

test('CASS.md warns at 12 KB and is cut at 16 KB, once', async () => {
  const cass = await startCass({ files: { 'CASS.md': `${'a'.repeat(13_000)}END` } });
  expect(await systemPrompt(cass)).toContain('END');
  cass.write('CASS.md', `${'a'.repeat(17_000)}END`);
  await systemPrompt(cass);
  expect(await systemPrompt(cass)).not.toContain('END');
  expect(warnings(cass)).toEqual([
    expect.stringContaining('is cut at 16 KB'),
    expect.stringContaining('only its first 16 KB'),
  ]);
});

test('a link named AGENTS.md cannot send another kind of file to the model', async () => {
  const cass = await startCass({ files: { '../OUT2/token': 'PRIVATE' } });
  symlinkSync('../OUT2/token', join(cass.root, 'AGENTS.md'));
  expect(await systemPrompt(cass)).not.toContain('PRIVATE');
  expect(warnings(cass)[0]).toContain('AGENTS.md was left out');
});

test("a subfolder's instructions arrive once, when the agent first works there", async () => {
  const cass = await startCass({ files: { 'api/AGENTS.md': 'API RULES', 'api/v1/a': 'a', 'api/b': 'b' } });
  expect(await systemPrompt(cass)).not.toContain('API RULES');
  await cass.runTool('read_file', { path: 'api/v1/a' });
  await cass.runTool('read_file', { path: 'api/b' });
  expect(JSON.stringify(cass.model.requests.at(-1).body).match(/API RULES/g)).toHaveLength(1);
});

test("only a skill's name and description are sent until it is loaded, and the project's wins", async () => {
  const cass = await startCass({
    files: {
      '.yaac/skills/ship/SKILL.md': skill('ship', 'Release it', 'PROJECT STEPS'),
      '.cass/skills/bad/SKILL.md': '---\nname: [\n---\n',
    },
  });
  cass.write(join(cass.userHome, '.agents/skills/ship/SKILL.md'), skill('ship', 'Other', 'USER STEPS'));
  const prompt = await systemPrompt(cass);
  expect(prompt).toContain('- ship: Release it');
  expect(prompt).not.toContain('STEPS');
  expect(warnings(cass)[0]).toContain('.cass/skills/bad/SKILL.md was left out');
  expect((await cass.runTool('skill', { name: 'Ship' })).text).toContain('PROJECT STEPS');
  expect(await cass.command('/skills')).toContain('Release it');
});

test('the agent creates a skill through review, in a folder that git ignores', async () => {
  const cass = await startCass({ git: true });
  const result = cass.runTool('create_skill', {
    name: 'ship',
    description: 'Use when: releasing',
    instructions: 'Tag it.',
  });
  const review = await cass.nextApproval();
  expect(review.files[0].path).toBe('.cass/skills/ship/SKILL.md');
  review.answer({ approved: true });
  await result;
  expect(await systemPrompt(cass)).toContain('- ship: Use when: releasing');
  expect(runGit(cass.root, 'status', '--porcelain')).toBe('');
});

test('memory is created, added to, read, and given to later turns', async () => {
  const cass = await startCass({ settings: { applyEditsAtOnce: true } });
  expect(await cass.command('/memory init')).toContain('Created .cass/memory/MEMORY.md');
  await cass.runTool('memory_write', { content: '- Tests need Redis.' });
  expect((await cass.runTool('memory_read', {})).text).toMatch(/# Project memory[^]*Tests need Redis/);
  expect(await systemPrompt(cass)).toContain('Tests need Redis');
  expect(await cass.command('/memory')).toContain('Tests need Redis');
});

test('the manual can be read in read-only mode', async () => {
  const cass = await startCass({ flags: { mode: 'read-only' } });
  const [, docs] = /questions about Cass: (.+)/.exec(await systemPrompt(cass));
  expect(await cass.runTool('grep', { pattern: 'compact', path: docs })).toMatchObject({
    status: 'ok',
    text: expect.stringContaining('context.md'),
  });
});

test("a chat in a worktree has the project's memory and ignored instructions, and adds to that memory", async () => {
  const cass = await startCass({ git: true, files: { a: 'a' }, flags: { mode: 'full-access' } });
  cass.write('CASS.md', 'Use tabs.');
  cass.write('.cass/memory/MEMORY.md', 'We deploy on Fridays.\n');
  cass.write('../AGENTS.md', 'Be kind.');
  const { action } = await cass.call('chat.send', { chat: cass.chat.id, text: '/worktree new' });
  cass.model.reply({ calls: [{ name: 'memory_write', input: { content: 'Not in August.' } }] });
  await cass.send('Remember', chatsOf(cass.engine).open(action.chat));
  expect(cass.model.requests[0].system).toMatch(/Be kind[^]*Use tabs[^]*Fridays/);
  expect(cass.read('.cass/memory/MEMORY.md')).toBe('We deploy on Fridays.\nNot in August.\n');
});

test('front matter that is a sentence to its author is read as one', async () => {
  const skill =
    '---\nname: fix\ndescription: [beta] Use when: it fails\nargument-hint: [issue] [branch]\n---\nDo it.';
  const cass = await startCass({ files: { '.claude/skills/fix/SKILL.md': skill } });
  await cass.send('Hello');
  expect(cass.model.requests[0].system).toContain('- fix: [beta] Use when: it fails');
});

test('a profile whose limits cannot be read is left out, and not run without them', async () => {
  const cass = await startCass({
    files: {
      '.cass/agents/open.md': '---\ntools: grep\n\nAudit.',
      '.cass/agents/tight.md': '---\ntools:grep\n---\nAudit.',
      '.cass/agents/pasted.md': '---\ndescription:\u00A0Audits\ntools:\u00A0grep\n---\nAudit.',
    },
  });
  expect(await cass.command('/skills')).toMatch(/pasted \| Audits[^]*no closing[^]*key: value/);
  expect(await cass.send('/agent look --profile open')).toBe('failed');
});

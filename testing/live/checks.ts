import { equal, match, ok, rejects } from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastOf } from '#shared/views/calls.ts';
import { oneLine } from '#shared/words.ts';
import { writeFiles } from '../scratch.ts';
import { startScriptedModel, type ScriptedStep } from '../scripted-model.ts';
import type { Run, Target } from './target.ts';

/** Throws, or says what it saw. */
type Check = (target: Target) => Promise<string>;

/** Past this, overflowing the window would cost real money. */
const LARGEST_WINDOW_TO_FILL = 65_536;
const WORDS = { 'a.txt': 'apple', 'b.txt': 'banana', 'c.txt': 'cherry' };

/** A chat that the scripted model began, for the real one to take over. */
async function scriptedChat(
  target: Target,
  turns: [prompt: string, ...steps: ScriptedStep[]][],
): Promise<string[]> {
  const server = await startScriptedModel();
  let resume: string[] = [];
  try {
    for (const [prompt, ...steps] of turns) {
      server.reply(...steps);
      const { chat } = await target.run('--base-url', server.url, '--model', 'scripted', ...resume, prompt);
      resume = ['--resume', chat];
    }
    return resume;
  } finally {
    await server.close();
  }
}

function story({ records }: Run): string {
  const steps = records.flatMap((record) => {
    if (record.type === 'result') return `${record.status}: ${record.summary}`;
    if (record.type !== 'assistant') return [];
    return (
      record.calls.map((call) => `${call.name} ${oneLine(call.arguments)}`).join(', ') ||
      `"${oneLine(record.text)}"`
    );
  });
  return steps.join(' → ');
}

/** What Cass and the server must get right together, with any model. */
export const SERVER_CHECKS: Record<string, Check> = {
  'lists the model': async ({ facts }) => {
    ok(facts, 'It is not in the list.');
    return facts.id;
  },

  'answers, and reports usage': async (target) => {
    const run = await target.run('What is the capital of France? Answer in one word, without tools.');
    const reply = lastOf(run.records, 'assistant');
    ok(reply?.text && reply.usage?.input && reply.usage.output, story(run));
    return `${story(run)} ${JSON.stringify(reply.usage)}`;
  },

  "takes another model's calls, one of them cut off": async (target) => {
    const write = { name: 'write_file', input: { path: 'cut.txt', content: 'x'.repeat(99) } };
    const read = { name: 'read_file', input: { path: 'README.md' } };
    const resume = await scriptedChat(target, [
      ['Begin.', { calls: [write], finish: 'length' }, { calls: [read] }, 'I read it.'],
    ]);
    return story(await target.run(...resume, 'Say hello, without tools.'));
  },

  'stops at the output limit': async (target) => {
    const { text, finish } = await target.ask('Write a long story about a fox.', { maxOutput: 16 });
    equal(finish, 'length');
    return `"${oneLine(text)}"`;
  },

  'reads a prompt past 4,096 tokens whole': async (target) => {
    const { usage } = await target.ask(`${'word '.repeat(4200)}\nSay hello.`, { maxOutput: 16 });
    ok(usage && usage.input > 4200, `It read ${usage?.input} tokens.`);
    return `${usage.input} tokens`;
  },

  'refuses a prompt past the window as an overflow': async (target) => {
    const window = target.facts?.contextWindow ?? Infinity;
    if (window > LARGEST_WINDOW_TO_FILL) return 'not tried with a window this large';
    await rejects(target.ask('word '.repeat(window + 500), {}), { failure: 'overflow' });
    return `a window of ${window}`;
  },
};

/** What depends on the model's own skill. */
export const MODEL_CHECKS: Record<string, Check> = {
  'reads a file, after three examples': async (target) => {
    writeFiles(target.scratch.root, { ...WORDS, 'd.txt': 'walnut' });
    const examples = Object.entries(WORDS).map(([path, word]): [string, ...ScriptedStep[]] => [
      `Read ${path}`,
      { calls: [{ name: 'read_file', input: { path } }] },
      `It says ${word}.`,
    ]);
    const run = await target.run(...(await scriptedChat(target, examples)), 'Read d.txt');
    match(lastOf(run.records, 'assistant')?.text ?? '', /walnut/, story(run));
    return story(run);
  },

  'fixes a bug unaided': async (target) => {
    writeFiles(target.scratch.root, { 'sum.js': 'export const sum = (a, b) => a - b;\n' });
    const run = await target.run('sum.js subtracts where it should add. Read it and fix it.');
    match(readFileSync(join(target.scratch.root, 'sum.js'), 'utf8'), /a \+ b/, story(run));
    return story(run);
  },
};

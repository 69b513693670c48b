import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { TOOLS } from '#testing/scripted-connection.ts';
import { callsInText } from './text-calls.ts';

const json = (input, name = 'write_file') => JSON.stringify({ name, arguments: input });
const xml = (input) =>
  `<function=write_file>\n${Object.entries(input)
    .map(([key, value]) => `<parameter=${key}>\n${String(value)}\n</parameter>\n`)
    .join('')}</function>`;
const FORMS = {
  bare: json,
  fenced: (input) => `\`\`\`json\n${json(input)}\n\`\`\``,
  tagged: (input) => `<tool_call>\n${json(input)}\n</tool_call>`,
  lmStudio: (input) => `[TOOL_REQUEST]${json(input)}[END_TOOL_REQUEST]`,
  xml,
  wrappedXml: (input) => `<tool_call>\n${xml(input)}\n</tool_call>`,
  halfWrappedXml: (input) => `${xml(input)}\n</tool_call>`,
};
const form = fc.constantFrom(...Object.values(FORMS));
const noise = fc.constantFrom(
  '<tool_call>',
  '</tool_call>',
  '<function=write_file>',
  '<parameter=path>',
  '[TOOL_REQUEST]',
  '```',
  '{',
  '}',
  '"',
  '\n',
  '\\',
  '42',
);
const textOf = (piece) =>
  fc.array(fc.oneof(piece, fc.string()), { maxLength: 12 }).map((pieces) => pieces.join(''));
const inputsIn = (reply) => callsInText(reply, TOOLS)?.calls.map((call) => JSON.parse(call.arguments));
const input = { path: 'a', content: 'b' };

test('every form gives back exactly what was written', () => {
  fc.assert(
    fc.property(form, textOf(noise), fc.nat(), (write, content, limit) => {
      expect(inputsIn(write({ content, limit }))).toEqual([{ content, limit }]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a call that is cut short is never completed', () => {
  fc.assert(
    fc.property(form, fc.nat(), (write, cut) => {
      const whole = write(input);
      expect([undefined, [input]]).toContainEqual(inputsIn(whole.slice(0, cut % whole.length)));
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('any text gives no calls, or whole calls to offered tools', () => {
  const piece = fc.oneof(
    noise,
    fc.constantFrom('</function>', '</parameter>', json(input), json({}, 'rm'), 'null', '[', ']'),
  );
  fc.assert(
    fc.property(textOf(piece), (reply) => {
      const calls = callsInText(reply, TOOLS)?.calls ?? [];
      expect(calls.filter((call) => call.name !== 'write_file' || !call.arguments.startsWith('{'))).toEqual(
        [],
      );
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test.each(Object.entries(FORMS))('a %s call that is quoted does not run', (_name, write) => {
  const call = write(input);
  for (const reply of [
    `Write ${call}`,
    `Like so:\n${call}\nThat is all.`,
    `For example:\n\n${call}`,
    `Here:\n\`\`\`\n${call}`,
    `${call}\nis the form.`,
  ])
    expect(inputsIn(reply)).toBeUndefined();
});

test('tagged calls may follow a few words, and there may be several', () => {
  const reply = `I will write both.\n\n${FORMS.tagged(input)}\n${FORMS.xml(input)}`;
  expect(callsInText(reply, TOOLS)).toMatchObject({ text: 'I will write both.', calls: { length: 2 } });
  expect(inputsIn(`${json(input)}\n${json(input)}`)).toHaveLength(2);
});

test("an unknown tool, or a tool's definition, is only text", () => {
  expect(inputsIn(json(input, 'rm'))).toBeUndefined();
  expect(inputsIn(JSON.stringify(TOOLS[0]))).toBeUndefined();
});

test.each(['xml', 'bare'])('a %s call waits for review like any other', async (name) => {
  const cass = await startCass();
  cass.model.reply(FORMS[name]({ path: 'new.txt', content: '42' }));
  const turn = cass.send('Write it.');
  const approval = await cass.nextApproval();
  expect(approval).toMatchObject({ kind: 'review', files: [{ path: 'new.txt' }] });
  approval.answer({ approved: true });
  expect(await turn).toBe('done');
  expect(cass.read('new.txt')).toBe('42');
});

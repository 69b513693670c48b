import type { ScriptedReply, ScriptedRequest } from '#testing/scripted-model.ts';
import { BUGGY_LINE, FIXED_LINE, TEST_COMMAND } from './sample-project.ts';

type Reply = Exclude<ScriptedReply, string>;

const READ: Reply = {
  text: "This is a **scripted demo**: my words are fixed, but the tools and the review are real. I'll fix the failing test, starting with the code.",
  calls: [
    { name: 'read_file', input: { path: 'test/cart.test.js' } },
    { name: 'read_file', input: { path: 'src/cart.js' } },
  ],
};
const EDIT: Reply = {
  text: '`subtotal` adds each price once and ignores `quantity`, so three mugs cost the same as one.',
  calls: [
    { name: 'edit_file', input: { path: 'src/cart.js', old_string: BUGGY_LINE, new_string: FIXED_LINE } },
  ],
};
const TEST: Reply = { text: 'Now the tests.', calls: [{ name: 'shell', input: { command: TEST_COMMAND } }] };

/** Follows what really happened, so a rejected edit or a failed run is never called a success. */
export function demoReply({ messages, tools }: ScriptedRequest): Reply {
  if (tools.length === 0) return { text: 'Fix the failing test' };
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const lastCall = turn.findLast(({ calls }) => calls?.length)?.calls?.[0]?.name;
  const result = turn.at(-1)?.text ?? '';

  if (!lastCall) return READ;
  if (lastCall === 'read_file') return result.includes(BUGGY_LINE) ? EDIT : TEST;
  if (lastCall === 'edit_file') return TEST;
  return {
    text: /\bfail 0\b/.test(result)
      ? 'Both tests pass: `subtotal` now multiplies each price by its quantity.\n\nTry `/undo` to take the change back.'
      : 'The tests did not pass, or did not run. Send any message to play the script again.',
  };
}

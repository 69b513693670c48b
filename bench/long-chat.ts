import assert from 'node:assert/strict';
import type { Agent } from './agent.ts';
import { sourcePath } from './projects.ts';
import { script, type Stage } from './stage.ts';

export const TURN_PROMPT = 'Explain the parser.';

/** The words that end the answer of a long chat's turn, counted from 1. */
export function endOfTurn(turn: number): string {
  return `That was turn ${turn}.`;
}

/** Makes a copy of the first turn end in its own number. */
export function numbered(text: string, turn: number): string {
  return text.replaceAll(endOfTurn(1), endOfTurn(turn));
}

/** Saves a chat whose turns are four reads and a 2 KB answer, seven records in Cass, and gives its id. */
export function makeLongChat(stage: Stage, agent: Agent, turns: number): Promise<string> {
  assert.ok(agent.window, 'This agent has no window.');
  const reads = { calls: [0, 1, 2, 3].map((index) => agent.read(sourcePath(index))) };
  script(stage, reads, markdownOf(2000) + endOfTurn(1));
  return agent.window.repeatTurn(stage, turns);
}

/** Markdown of about `bytes`, with a code block every 1,600. */
export function markdownOf(bytes: number): string {
  const prose = 'The **parser** reads each `token` once, and keeps no state between calls. '.repeat(15);
  const code = 'export function add(a: number, b: number): number {\n  return a + b;\n}\n'.repeat(7);
  const section = `## A section\n\n${prose}\n\n\`\`\`ts\n${code}\`\`\`\n\n`;
  return section.repeat(Math.round(bytes / section.length));
}

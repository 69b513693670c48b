import * as z from 'zod';
import type { BodyOf, ToolCall } from '#shared/records/index.ts';
import { oneLine } from '#shared/words.ts';
import type { Tool } from '../chats/tool.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { parseJson } from '../providers/json.ts';
import { specOf, USE_TOOL, type Toolbox } from './toolbox.ts';

export type Outcome = Omit<BodyOf<'result'>, 'type' | 'call'>;

export interface ValidCall<Kind extends Tool = Tool> {
  id: string;
  tool: Kind;
  input: unknown;
}

/** A call that has its answer. */
export interface SettledCall {
  id: string;
  outcome: Outcome;
}

export function failure(error: unknown): Outcome {
  const text = messageOf(error);
  return { status: 'error', text, summary: oneLine(text.split('\n', 1).join(''), 120) };
}

export function denial(reason: string): Outcome {
  return { status: 'denied', text: reason, summary: 'denied' };
}

export function cutOff({ id }: ToolCall): SettledCall {
  const text =
    'Your reply was cut off at the output limit, so this call was not run and nothing was written. ' +
    'Send less at a time: create a file with its first part, then add the rest with edits.';
  return { id, outcome: { status: 'error', text, summary: 'cut off, not run' } };
}

export function validate(call: ToolCall, toolbox: Toolbox): ValidCall | SettledCall {
  const { id } = call;
  try {
    const given = parseArguments(call.arguments);
    if (call.name !== USE_TOOL) return withInput(id, findTool(call.name, toolbox), given);

    const inner = z.object({ name: z.string(), arguments: z.unknown().optional() }).safeParse(given).data;
    const tool = findTool(inner?.name ?? '', toolbox);
    if (inner?.arguments === undefined || inner.arguments === null) {
      const text = `${JSON.stringify(specOf(tool))}\nNot run. To run it, add "arguments", as {} if it takes none.`;
      return { id, outcome: { status: 'ok', text, summary: 'described' } };
    }
    return withInput(
      id,
      tool,
      typeof inner.arguments === 'string' ? parseArguments(inner.arguments) : inner.arguments,
    );
  } catch (error) {
    return { id, outcome: failure(error) };
  }
}

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new UserError(`The arguments are not valid JSON (${messageOf(error)}). Send the call again.`);
  }
}

function findTool(name: string, { tools, specs }: Toolbox): Tool {
  const tool = tools.get(name);
  if (tool) return tool;
  throw new UserError(
    `There is no tool "${name}". Use one of: ${specs.map((spec) => spec.name).join(', ')}.`,
  );
}

function withInput(id: string, tool: Tool, given: unknown): ValidCall {
  const parsed = tool.input.safeParse(tool.effect === 'external' ? given : mended(tool, given));
  if (parsed.success) return { id, tool, input: parsed.data };
  const schema = JSON.stringify(specOf(tool).parameters);
  throw new UserError(
    `Wrong arguments for ${tool.name}.\n${z.prettifyError(parsed.error)}\nExpected: ${schema}`,
  );
}

/** Many models write null for an argument that they mean to leave out, and put numbers and lists in quotes. */
function mended(tool: Tool, given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const input: Record<string, unknown> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== null),
  );
  for (const { code, path } of tool.input.safeParse(input).error?.issues ?? []) {
    const value = input[path.join('.')];
    if (code === 'invalid_type' && typeof value === 'string')
      input[path.join('.')] = parseJson(value) ?? value;
  }
  return input;
}

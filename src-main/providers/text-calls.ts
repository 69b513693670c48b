import { isObject, parseJson, type JsonObject } from './json.ts';
import type { ToolSpec } from './model.ts';

interface TextCall {
  name: string;
  arguments: string;
}

const WRAPPERS = [
  ['<tool_call>', '</tool_call>'],
  ['[TOOL_REQUEST]', '[END_TOOL_REQUEST]'],
] as const;
const MARK = /<tool_call>|\[TOOL_REQUEST\]|<function=/;
const FENCED = /^```\w*\r?\n(.*)\n```$/s;
const ILLUSTRATION = /\b(?:example|instance|e\.g\.|like (?:this|so)|looks? like|would|could|format|syntax)/i;

/**
 * Finds the calls that a local model wrote as text. They must be the whole reply, or tagged
 * and end it on lines of their own, so that a call quoted in an explanation never runs.
 */
export function callsInText(
  reply: string,
  tools: ToolSpec[],
): { text: string; calls: TextCall[] } | undefined {
  const whole = reply.trim();
  const unfenced = FENCED.exec(whole)?.[1]?.trim() ?? whole;
  const only = jsonCalls(unfenced, tools) ?? taggedCalls(unfenced, tools);
  if (only) return { text: '', calls: only };

  const start = whole.search(MARK);
  if (whole[start - 1] !== '\n') return undefined;
  const text = whole.slice(0, start).trim();
  const insideFence = text.split(/^\s{0,3}(?:```|~~~)/m).length % 2 === 0;
  if (insideFence || ILLUSTRATION.test(text.slice(-200))) return undefined;
  const calls = taggedCalls(whole.slice(start), tools);
  return calls && { text, calls };
}

/** One `{"name", "arguments"}` object, an array of them, or one on each line. */
function jsonCalls(text: string, tools: ToolSpec[]): TextCall[] | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  const value = parseJson(text) ?? parseJson(`[${text.replaceAll(/\}\r?\n+\{/g, '},{')}]`);
  const calls = [value].flat().map((item) => {
    if (!isObject(item) || 'description' in item) return undefined;
    const given = item.arguments ?? item.parameters;
    const input = typeof given === 'string' ? parseJson(given) : given;
    const tool = tools.find(({ name }) => name === item.name);
    return tool && isObject(input) ? { name: tool.name, arguments: JSON.stringify(input) } : undefined;
  });
  return calls.length > 0 && calls.every((call) => call !== undefined) ? calls : undefined;
}

/** Tagged calls with nothing but white space between and after them. */
function taggedCalls(text: string, tools: ToolSpec[]): TextCall[] | undefined {
  const calls: TextCall[] = [];
  for (let rest = text; rest;) {
    const [open, close] = WRAPPERS.find(([mark]) => rest.startsWith(mark)) ?? [];
    rest = rest.slice(open?.length).trimStart();
    const next = functionCall(rest, tools) ?? (close ? wrappedJson(rest, close, tools) : undefined);
    if (!next) return undefined;
    calls.push(...next.calls);
    // Models often leave out one half of the wrapper around a <function>.
    const closing = close ?? '</tool_call>';
    rest = next.rest.trimStart();
    if (rest.startsWith(closing)) rest = rest.slice(closing.length).trimStart();
  }
  return calls.length > 0 ? calls : undefined;
}

interface Parsed {
  calls: TextCall[];
  rest: string;
}

/** The closing tag may also stand inside a string, so the first few are each tried as the end. */
function wrappedJson(text: string, close: string, tools: ToolSpec[]): Parsed | undefined {
  for (let end = text.indexOf(close), tries = 0; end !== -1 && tries < 50; tries++) {
    const calls = jsonCalls(text.slice(0, end).trim(), tools);
    if (calls) return { calls, rest: text.slice(end) };
    end = text.indexOf(close, end + 1);
  }
  return undefined;
}

/** `<function=NAME><parameter=KEY>VALUE</parameter>…</function>`. */
function functionCall(text: string, tools: ToolSpec[]): Parsed | undefined {
  const head = /^<function=([\w-]+)>\s*/.exec(text);
  const tool = tools.find(({ name }) => name === head?.[1]);
  if (!head || !tool) return undefined;

  const parameter = /<parameter=([^<>\s]+)>(.*?)<\/parameter>\s*(?=<parameter=|<\/function>)/sy;
  const entries: [string, unknown][] = [];
  let end = (parameter.lastIndex = head[0].length);
  for (let match; (match = parameter.exec(text)); end = parameter.lastIndex) {
    const [, key = '', value = ''] = match;
    entries.push([key, typed(value.replace(/^\n/, '').replace(/\n$/, ''), tool, key)]);
  }
  if (!text.startsWith('</function>', end)) return undefined;
  const call = { name: tool.name, arguments: JSON.stringify(Object.fromEntries(entries)) };
  return { calls: [call], rest: text.slice(end + '</function>'.length) };
}

/** The form has no types, so the schema decides whether `42` is a number or a file's content. */
function typed(value: string, tool: ToolSpec, key: string): unknown {
  const schema = (tool.parameters.properties as Record<string, JsonObject | undefined> | undefined)?.[key];
  const forms = Array.isArray(schema?.anyOf) ? schema.anyOf.filter(isObject) : [schema];
  if (forms.some((form) => [form?.type ?? 'string'].flat().includes('string'))) return value;
  return parseJson(/^(?:True|False)$/.test(value) ? value.toLowerCase() : value) ?? value;
}

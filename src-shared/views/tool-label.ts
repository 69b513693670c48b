import type { ToolCall } from '../records/index.ts';
import { spellOutUnseen } from '../unseen.ts';

export interface ToolLabel {
  verb: string;
  target: string;
}

type Input = Record<string, unknown>;

const TARGET_LIMIT = 200;

/** A call's tool and input. `use_tool` gives the tool that it wraps, and arguments that do not parse give none. */
export function unwrapCall(call: Pick<ToolCall, 'name' | 'arguments'>): { name: string; input: Input } {
  const input = inputOf(call.arguments);
  if (call.name !== 'use_tool' || typeof input.name !== 'string') return { name: call.name, input };
  return { name: input.name, input: inputOf(input.arguments) };
}

function inputOf(value: unknown): Input {
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value) : value;
    return typeof parsed === 'object' && parsed !== null ? (parsed as Input) : {};
  } catch {
    return {};
  }
}

/** A call in a few words on one line: "Read" and "src/app.ts". The verb suits a call in any state. */
export function labelOfCall(call: Pick<ToolCall, 'name' | 'arguments'>): ToolLabel {
  const { name, input } = unwrapCall(call);
  const [verb, target] = wordsFor(name, input);
  const line = spellOutUnseen(target.slice(0, TARGET_LIMIT).replaceAll(/\s+/g, ' ').trim());
  return { verb, target: target.length > TARGET_LIMIT ? `${line}…` : line };
}

function wordsFor(name: string, input: Input): [verb: string, target: string] {
  const fields = (...keys: string[]): string =>
    keys
      .map((key) => input[key])
      .filter((value) => typeof value === 'string' || typeof value === 'number')
      .join(' ');
  const within = fields('path', 'glob') && ` in ${fields('path', 'glob')}`;
  const everything = (): string => fields(...Object.keys(input));

  switch (name) {
    case 'read_file':
      return ['Read', fields('path')];
    case 'write_file':
      return ['Write', fields('path')];
    case 'edit_file':
      return ['Edit', fields('path')];
    case 'apply_patch':
      return ['Patch', patchedPaths(fields('patch', 'diff')).join(', ')];
    case 'list_dir':
      return ['List', fields('path') || '.'];
    case 'glob':
      return ['Find', fields('pattern') + within];
    case 'grep':
      return ['Search', fields('pattern') + within];
    case 'git_history':
      return ['Git', everything()];
    case 'shell':
      return [input.background === true ? 'Start' : 'Run', fields('command')];
    case 'shell_job':
      return ['Job', everything()];
    case 'todos':
      return ['Update todos', ''];
    case 'sub_agent':
      return [{ task: 'Delegate', plan: 'Plan' }[fields('mode')] ?? 'Research', fields('prompt')];
    case 'skill':
      return ['Skill', fields('name')];
    case 'create_skill':
      return ['Create skill', fields('name')];
    case 'create_agent_profile':
      return ['Create profile', fields('name')];
    case 'memory_read':
      return ['Read memory', ''];
    case 'memory_write':
      return ['Update memory', ''];
    case 'lsp':
      return ['Look up', everything()];
    default:
      return name.startsWith('mcp_') ? ['Call', name.slice('mcp_'.length)] : [name, everything()];
  }
}

function patchedPaths(patch: string): string[] {
  const headers = /^(?:--- (?:a\/)?(.+)\r?\n\+\+\+ (?:b\/)?(.+)|\*\*\* (?:Add|Update|Delete) File: (.+))/gm;
  const paths = [...patch.matchAll(headers)].map(([, before, after, named]) => {
    const path = named ?? (after?.startsWith('/dev/null') ? before : after) ?? '';
    return path.split('\t')[0] ?? path;
  });
  return [...new Set(paths)];
}

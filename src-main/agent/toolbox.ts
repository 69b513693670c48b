import * as z from 'zod';
import type { ModelInfo } from '#shared/models.ts';
import type { Chat } from '../chats/chat.ts';
import type { Tool } from '../chats/tool.ts';
import type { ToolSpec } from '../providers/model.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { builtInTools } from '../tools/index.ts';

export const USE_TOOL = 'use_tool';
const SMALL_WINDOW = 16_384;
/** One result may fill about a sixth of the window. */
const RESULT_CHARACTERS_PER_WINDOW_TOKEN = 0.6;

export interface Toolbox {
  /** What the model is told of. */
  specs: ToolSpec[];
  /** Includes tools that the access mode forbids, so that the gate can say why. */
  tools: ReadonlyMap<string, Tool>;
  resultLimit: number;
}

export function toolboxFor(chat: Chat, { contextWindow }: ModelInfo, external: Tool[]): Toolbox {
  const offered = [...builtInTools, ...external].filter(
    (tool) => (tool.offered?.(chat) ?? true) && (chat.role?.tools?.includes(tool.name) ?? true),
  );
  const usable = offered.filter(
    ({ effect }) => chat.access !== 'read-only' || effect === 'read' || effect === 'chat',
  );
  const isUpFront = ({ listing }: Tool): boolean =>
    listing === 'always' || (listing === 'roomy' && contextWindow > SMALL_WINDOW);
  const onDemand = usable.filter((tool) => !isUpFront(tool));

  return {
    specs: [...usable.filter(isUpFront).map(specOf), ...(onDemand.length > 0 ? [useToolSpec(onDemand)] : [])],
    tools: new Map(offered.map((tool) => [tool.name, tool])),
    resultLimit: Math.min(
      preferencesOf(chat.engine).modelResultLimit,
      Math.floor(contextWindow * RESULT_CHARACTERS_PER_WINDOW_TOKEN),
    ),
  };
}

const specs = new WeakMap<Tool, ToolSpec>();

export function specOf(tool: Tool): ToolSpec {
  const { name, description } = tool;
  const spec = specs.get(tool) ?? {
    name,
    description,
    parameters: tool.parameters ?? leanSchema(tool.input),
  };
  specs.set(tool, spec);
  return spec;
}

/** Leaves out what only validation needs. */
function leanSchema(input: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => {
      for (const key of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'minItems'])
        delete jsonSchema[key];
    },
  });
  return schema;
}

/** Rare tools cost only their names, and using one leaves the cached prompt as it is. */
function useToolSpec(tools: Tool[]): ToolSpec {
  const names = tools.map(({ name }) => name).join(', ');
  return {
    name: USE_TOOL,
    description: `Call one of: ${names}. Leave out arguments to see how it works first.`,
    parameters: {
      type: 'object',
      properties: { name: { type: 'string' }, arguments: { type: 'object' } },
      required: ['name'],
    },
  };
}

import type { CallToolResult, Tool as RemoteTool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Image } from '#shared/records/index.ts';
import { count, oneLine } from '#shared/words.ts';
import type { Tool, ToolOutput } from '../chats/tool.ts';
import type { Engine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { storeImage } from '../vision/images.ts';
import type { McpServer } from './server.ts';

const MAX_NAME = 64;
const MAX_DESCRIPTION = 2000;

/** A name that every provider takes. One that had to be cut, or is taken, ends in a hash of the real one. */
export function aliasFor(server: string, tool: string, taken: ReadonlySet<string>): string {
  const alias = `mcp_${server}_${tool}`.replaceAll(/[^\w-]/g, '_');
  if (alias.length <= MAX_NAME && !taken.has(alias)) return alias;
  return `${alias.slice(0, MAX_NAME - 9)}_${hashOf(JSON.stringify([server, tool])).slice(0, 8)}`;
}

export function asTool(server: McpServer, remote: RemoteTool, alias: string, listing: Tool['listing']): Tool {
  return {
    name: alias,
    description: (remote.description ?? remote.title ?? remote.name).slice(0, MAX_DESCRIPTION),
    input: z.looseObject({}),
    parameters: remote.inputSchema,
    effect: 'external',
    listing,
    run: async (input, { chat, signal, onOutput }) =>
      outputOf(chat.engine, await server.call(remote.name, input, signal, onOutput)),
  };
}

async function outputOf(
  engine: Engine,
  { content, structuredContent, isError }: CallToolResult,
): Promise<ToolOutput> {
  const images: Image[] = [];
  const texts: string[] = [];
  for (const part of content) {
    if (part.type !== 'image') {
      texts.push(textOf(part));
      continue;
    }
    await storeImage(engine, Buffer.from(part.data, 'base64'), 'image').then(
      (image) => images.push(image),
      (error: unknown) => texts.push(`[An image was left out: ${messageOf(error)}]`),
    );
  }
  const text = texts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : '');
  const summary = oneLine(text, 60) || (images.length > 0 ? count(images.length, 'image') : 'no output');
  return { text: text || `(${summary})`, summary, images, failed: isError };
}

function textOf(part: Exclude<CallToolResult['content'][number], { type: 'image' }>): string {
  switch (part.type) {
    case 'text':
      return part.text;
    case 'resource_link':
      return `[Link to ${part.name}: ${part.uri}]`;
    case 'resource':
      return 'text' in part.resource ? part.resource.text : `[Binary resource ${part.resource.uri}]`;
    case 'audio':
      return '[Audio, which you cannot hear]';
  }
}

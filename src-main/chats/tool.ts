import type * as z from 'zod';
import type { BodyOf } from '#shared/records/index.ts';
import type { Chat } from './chat.ts';

export interface ToolContext {
  chat: Chat;
  callId: string;
  signal: AbortSignal;
  /** How many characters of a result the model gets. Small windows get fewer. */
  resultLimit: number;
  /** Shows text under the call's row while it runs. */
  onOutput: (text: string) => void;
  /** Runs a sub-agent's chat until it has answered. */
  runChild: (child: Chat, signal: AbortSignal) => Promise<void>;
}

/** The gate cuts long text to its head and tail. To fail with a message alone, throw a `UserError`. */
export interface ToolOutput extends Pick<BodyOf<'result'>, 'text' | 'summary' | 'images' | 'seen' | 'child'> {
  failed?: boolean;
  /** A file that holds the whole output, when `text` is only part of it. */
  savedAt?: string;
}

/** The files as they will be once the change lands. Paths are as the model gave them. Null is no file. */
export interface Draft {
  read(path: string): Promise<Buffer | null>;
  /** `mode` is for a file that does not exist yet. */
  write(path: string, content: Buffer | null, mode?: number): Promise<void>;
}

interface ToolBase<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The JSON Schema that the model sees, when it is not derived from `input`. */
  parameters?: Record<string, unknown>;
  /**
   * Every byte of a description is paid for on every step. A `roomy` tool is described up front only in a
   * large window, and an `on-demand` one only when the model asks.
   */
  listing: 'always' | 'roomy' | 'on-demand';
  /** Absent means always. Tools that the access mode forbids are left out anyway. */
  offered?(chat: Chat): boolean;
}

interface Runs<Input> {
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

/** Touches only the chat. Calls run in order, unless `parallel`. */
export interface ChatTool<Input = unknown> extends ToolBase<Input>, Runs<Input> {
  effect: 'chat';
  parallel?: boolean;
}

export interface ReadTool<Input = unknown> extends ToolBase<Input>, Runs<Input> {
  effect: 'read';
  paths(input: Input, chat: Chat): string[];
}

/** Proposes contents, and leaves the writing to the gate. */
export interface EditTool<Input = unknown> extends ToolBase<Input> {
  effect: 'edit';
  paths(input: Input, chat: Chat): string[];
  /** May return a remark for the model, such as how loosely its text matched. */
  propose(input: Input, draft: Draft, chat: Chat): Promise<string | void>;
}

export interface CommandTool<Input = unknown> extends ToolBase<Input>, Runs<Input> {
  effect: 'command';
  command(input: Input): { line: string; outsideSandbox?: boolean };
}

/** Runs in an MCP server, with effects that Cass cannot know. */
export interface ExternalTool<Input = unknown> extends ToolBase<Input>, Runs<Input> {
  effect: 'external';
}

export type Tool<Input = unknown> =
  ChatTool<Input> | ReadTool<Input> | EditTool<Input> | CommandTool<Input> | ExternalTool<Input>;

/** The default export of each `*.tool.ts` file in `tools/` is offered to the model. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

import * as z from 'zod';
import { ACCESS_MODES, EFFORTS } from '../options.ts';
import { checkpointRecord } from './checkpoint.ts';
import { contextRecords } from './context.ts';
import { attachmentSchema, conversationRecords, imageSchema } from './conversation.ts';
import { planningRecords } from './planning.ts';

export type { AppliedEdit, Attachment, Image, SeenFile, ToolCall, Usage } from './conversation.ts';
export type { Todo } from './planning.ts';

export const LOG_VERSION = 1;

export const headerSchema = z.object({
  type: z.literal('header'),
  version: z.number(),
  id: z.string(),
  at: z.number(),
  /** The folder that the user opened. */
  project: z.string(),
  /** Where the chat works, when that is a git worktree of its own. */
  worktree: z.string().optional(),
  /** The chat that started this one as a sub-agent. */
  parent: z.string().optional(),
});
export type ChatHeader = z.infer<typeof headerSchema>;

export const chatOptionsSchema = z.object({
  /** Absent until one is chosen: the default model then applies. */
  model: z.string().optional(),
  effort: z.enum(EFFORTS),
  mode: z.enum(ACCESS_MODES),
  plan: z.boolean(),
});
export type ChatOptions = z.infer<typeof chatOptionsSchema>;

const queuedSchema = z.object({
  id: z.string(),
  text: z.string(),
  images: z.array(imageSchema).optional(),
  attachments: z.array(attachmentSchema).optional(),
});
/** A message that waits for the next step. Its record takes over its `id`. */
export type QueuedMessage = z.infer<typeof queuedSchema>;

/** Lines about the whole chat, outside its tree. The last of each type holds. */
export const settingSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('head'), target: z.string().nullable() }),
  z.object({ type: z.literal('title'), text: z.string() }),
  z.object({ type: z.literal('options'), options: chatOptionsSchema }),
  z.object({ type: z.literal('queue'), messages: z.array(queuedSchema) }),
]);
export type ChatSetting = z.infer<typeof settingSchema>;

export const placeSchema = z.object({ id: z.string(), parent: z.string().nullable(), at: z.number() });
export type Place = z.infer<typeof placeSchema>;

export const bodySchema = z.discriminatedUnion('type', [
  ...conversationRecords,
  checkpointRecord,
  ...contextRecords,
  ...planningRecords,
]);
export type RecordBody = z.infer<typeof bodySchema>;

/** A node in a chat's tree. */
export type ChatRecord = RecordBody & Place;
export type RecordOf<Type extends RecordBody['type']> = Extract<ChatRecord, { type: Type }>;
export type BodyOf<Type extends RecordBody['type']> = Extract<RecordBody, { type: Type }>;

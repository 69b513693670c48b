import * as z from 'zod';
import type { ViewAction } from '../actions.ts';
import { attachmentSchema, imageSchema } from '../records/conversation.ts';
import { chatOptionsSchema, type ChatRecord } from '../records/index.ts';
import type { ChatStatus, ChatView } from '../views/chat-view.ts';
import { blob, chat, project, request } from './define.ts';

export interface ProjectInfo {
  /** The real path, which names the project in other requests. */
  root: string;
  name: string;
  gitBranch?: string;
}

export interface ChatSummary {
  id: string;
  title: string;
  updatedAt: number;
  status: ChatStatus;
  worktree?: string;
}

export interface CommandInfo {
  name: string;
  usage?: string;
  summary: string;
}

/** `line` replaces the composer's text. */
export interface Completion {
  line: string;
  label: string;
  detail?: string;
}

const lineCommentSchema = z.object({
  path: z.string(),
  line: z.number(),
  code: z.string(),
  text: z.string(),
});
export type LineComment = z.infer<typeof lineCommentSchema>;

const answerSchema = z.object({
  approved: z.boolean(),
  reason: z.string().optional(),
  /** Permissions: allow the question's patterns from now on. */
  remember: z.enum(['chat', 'project']).optional(),
  /** Reviews: the files not taken as proposed. `text` is what to write instead, or null to leave the file alone. */
  files: z.array(z.object({ path: z.string(), text: z.string().nullable() })).optional(),
  comments: z.array(lineCommentSchema).optional(),
});
export type Answer = z.infer<typeof answerSchema>;

export const chatRequests = {
  'project.open': request({ path: z.string() }).returns<ProjectInfo>(),

  /** Newest first. */
  'chats.list': request({ project }).returns<ChatSummary[]>(),
  /** Searches titles and messages. */
  'chats.search': request({ project, query: z.string() }).returns<(ChatSummary & { excerpt: string })[]>(),

  'chat.create': request({ project }).returns<{ id: string }>(),
  /** Gives a snapshot, and sends this view the chat's changes until `chat.close`. */
  'chat.open': request({ chat }).returns<ChatView>(),
  'chat.close': request({ chat }),
  /** The page before record `before`, or everything back to record `through`. */
  'chat.page': request({ chat, before: z.string(), through: z.string().optional() }).returns<{
    records: ChatRecord[];
    hasOlder: boolean;
  }>(),
  /** The ids of the current branch's records that contain `query`, oldest first. */
  'chat.find': request({ chat, query: z.string() }).returns<string[]>(),
  'chat.rename': request({ chat, title: z.string() }),
  'chat.delete': request({ chat }),
  'chat.export': request({ chat }).returns<{ name: string; markdown: string }>(),
  'chat.configure': request({ chat, options: chatOptionsSchema.partial() }),

  /** Takes a message, `/command` or `!command`. During a run a message is queued, unless it interrupts. */
  'chat.send': request({
    chat,
    text: z.string(),
    images: z.array(imageSchema.extend({ blob })).optional(),
    attachments: z.array(attachmentSchema).optional(),
    interrupt: z.boolean().optional(),
  }).returns<{ action?: ViewAction }>(),
  /** Runs the model again from where the chat stands, as after a failed request. */
  'chat.continue': request({ chat }),
  'chat.cancel': request({ chat }),
  /** Rewrites a queued message, or removes it when `text` is null. */
  'chat.editQueued': request({ chat, id: z.string(), text: z.string().nullable() }),
  'chat.answer': request({ chat, approval: z.string(), answer: answerSchema }),

  'commands.list': request({ chat }).returns<CommandInfo[]>(),
  'commands.complete': request({ chat, line: z.string() }).returns<Completion[]>(),

  /** Null for a file that is not text. */
  'blob.text': request({ blob }).returns<string | null>(),
  'blob.base64': request({ blob }).returns<string>(),
};

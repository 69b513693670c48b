import * as z from 'zod';
import { attachmentSchema, imageSchema } from '../records/conversation.ts';
import { blob, chat, request } from './define.ts';

export const draftSchema = z.object({
  text: z.string(),
  images: z.array(imageSchema.extend({ blob })),
  attachments: z.array(attachmentSchema),
});
export type Draft = z.infer<typeof draftSchema>;

/** What goes with a message besides its text. */
export type Enclosures = Omit<Draft, 'text'>;

export const DRAFTED_PANES = ['review', 'changes'] as const;
export type DraftedPane = (typeof DRAFTED_PANES)[number];
const pane = z.enum(DRAFTED_PANES);

export const composerRequests = {
  'composer.draft': request({ chat }).returns<Draft | null>(),
  'composer.saveDraft': request({ chat, draft: draftSchema }),

  /** A pane's unsent choices, edits and comments, in a shape that only the pane knows. */
  'composer.paneDraft': request({ chat, pane }).returns<string | null>(),
  'composer.savePaneDraft': request({ chat, pane, json: z.string().nullable() }),

  /** What was sent in this project, oldest first. */
  'composer.history': request({ chat }).returns<string[]>(),
  'composer.addToHistory': request({ chat, text: z.string() }),

  /** Completes an `@` mention. */
  'composer.files': request({ chat, query: z.string() }).returns<{ path: string; isFolder: boolean }[]>(),
  /** Reads what a message mentions. `leftOut` says why, for each file that is not sent. */
  'composer.mentions': request({ chat, text: z.string() }).returns<Enclosures & { leftOut: string[] }>(),
  /** Takes in a file that was dropped, pasted or picked. */
  'composer.attach': request({ name: z.string(), base64: z.string() }).returns<Enclosures>(),
};

import * as z from 'zod';

export const imageSchema = z.object({ blob: z.string(), mime: z.string(), name: z.string() });
export type Image = z.infer<typeof imageSchema>;

/** A file or folder listing that the user added to a message. */
export const attachmentSchema = z.object({ name: z.string(), text: z.string() });
export type Attachment = z.infer<typeof attachmentSchema>;

/** `arguments` is the model's own text: it may not be valid JSON. */
const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

/** `input` includes `cached`, and `output` includes `reasoning`. `cost` is in US dollars. */
const usageSchema = z.object({
  input: z.number(),
  cached: z.number(),
  output: z.number(),
  reasoning: z.number(),
  cost: z.number().optional(),
  costIsEstimate: z.boolean().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** `patch` is a unified diff for the transcript, cut short when it is long. */
const appliedEditSchema = z.object({
  path: z.string(),
  kind: z.enum(['created', 'modified', 'deleted']),
  added: z.number(),
  removed: z.number(),
  patch: z.string(),
});
export type AppliedEdit = z.infer<typeof appliedEditSchema>;

/** A version of a file that the model knows, by real path. Reads add the lines shown, counted from 1. */
const seenFileSchema = z.object({
  path: z.string(),
  hash: z.string().nullable(),
  lines: z.tuple([z.number(), z.number()]).optional(),
});
export type SeenFile = z.infer<typeof seenFileSchema>;

const user = z.object({
  type: z.literal('user'),
  text: z.string(),
  images: z.array(imageSchema).optional(),
  attachments: z.array(attachmentSchema).optional(),
});

const assistant = z.object({
  type: z.literal('assistant'),
  text: z.string(),
  reasoning: z.string().optional(),
  calls: z.array(toolCallSchema),
  finish: z.enum(['stop', 'length', 'cancelled']),
  /** `provider:model`. */
  model: z.string(),
  /** What the provider needs sent back with this message, such as signed reasoning. */
  replay: z.unknown().optional(),
  usage: usageSchema.optional(),
});

const result = z.object({
  type: z.literal('result'),
  call: z.string(),
  status: z.enum(['ok', 'error', 'denied', 'skipped', 'cancelled', 'interrupted']),
  /** What the model reads. */
  text: z.string(),
  /** The outcome in a few words, for the call's row: "42 lines", "exit 1". */
  summary: z.string(),
  images: z.array(imageSchema).optional(),
  edits: z.array(appliedEditSchema).optional(),
  seen: z.array(seenFileSchema).optional(),
  /** The chat of the sub-agent that this call ran. */
  child: z.string().optional(),
});

/** For the user alone. `markdown` marks the output of a slash command. */
const notice = z.object({
  type: z.literal('notice'),
  level: z.enum(['info', 'warning', 'error']),
  title: z.string().optional(),
  text: z.string(),
  markdown: z.boolean().optional(),
});

/** Something that Cass tells the model, such as a command that the user ran. The user sees it folded. */
const briefing = z.object({
  type: z.literal('briefing'),
  title: z.string(),
  text: z.string(),
  /** The user asked for this, so it shows unfolded, and a headless run prints it. */
  open: z.boolean().optional(),
  child: z.string().optional(),
});

/**
 * The model gets `text` in place of the images of record `target`: a description, or why they are left out.
 * `leftOutFor` names the models that could not take them. Empty `text` brings the images back.
 */
const caption = z.object({
  type: z.literal('caption'),
  target: z.string(),
  text: z.string(),
  leftOutFor: z.string().optional(),
});

/** Tokens spent outside the chat's own replies: summaries, image descriptions and sub-agents. */
const usage = z.object({
  type: z.literal('usage'),
  purpose: z.string(),
  model: z.string(),
  usage: usageSchema,
});

/** A change that waits for review. It is pending until its calls have results. `before` is the blob that it starts from. */
const review = z.object({
  type: z.literal('review'),
  calls: z.array(z.string()),
  files: z.array(z.object({ path: z.string(), before: z.string().nullable() })),
});

export const conversationRecords = [
  user,
  assistant,
  result,
  notice,
  briefing,
  caption,
  usage,
  review,
] as const;

import * as z from 'zod';

/** Marks where a step of the workspace's journal happened in this chat. */
export const checkpointRecord = z.object({
  type: z.literal('checkpoint'),
  step: z.string(),
  kind: z.enum(['edit', 'command', 'restore']),
  label: z.string(),
  fileCount: z.number(),
  /** The first few of the changed files. */
  paths: z.array(z.string()),
  /** What the checkpoint does not cover. */
  caveats: z.array(z.string()).optional(),
});

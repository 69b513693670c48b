import * as z from 'zod';

/** Marks where a step of the workspace's journal happened in this chat. */
export const checkpointRecord = z.object({
  type: z.literal('checkpoint'),
  step: z.string(),
  /** A `merge` brings a worktree's work into the folder that the user opened. */
  kind: z.enum(['edit', 'command', 'restore', 'merge']),
  label: z.string(),
  /** Zero when a command changed only what checkpoints do not cover. */
  fileCount: z.number(),
  /** The first few of the changed files. */
  paths: z.array(z.string()),
  /** What the checkpoint does not cover. */
  caveats: z.array(z.string()).optional(),
  /** The step changed the folder that the user opened, and not this chat's worktree. */
  inOrigin: z.boolean().optional(),
  /** Restores: the steps taken back. */
  undoes: z.array(z.string()).optional(),
  /** Restores: this one reverses another, so `/redo` passes over it. */
  isRedo: z.boolean().optional(),
  /** Restores that moved the conversation: where its head was. */
  leftHead: z.string().optional(),
});

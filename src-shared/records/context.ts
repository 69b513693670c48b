import * as z from 'zod';

/** The model gets `summary` in place of everything before the record `firstKept`. */
const compaction = z.object({
  type: z.literal('compaction'),
  summary: z.string(),
  /** The part of the summary that the next compaction builds on. */
  digest: z.string(),
  firstKept: z.string().nullable(),
});

/** The model gets a short note in place of each of these results, keyed by record id. */
const elision = z.object({ type: z.literal('elision'), notes: z.record(z.string(), z.string()) });

/** The user's choice to keep a record in the model's context, or to leave it out. */
const mark = z.object({
  type: z.literal('mark'),
  target: z.string(),
  state: z.enum(['pinned', 'dropped', 'none']),
});

export const contextRecords = [compaction, elision, mark] as const;

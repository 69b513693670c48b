import * as z from 'zod';

export const ruleSchema = z.object({
  verdict: z.enum(['allow', 'ask', 'deny']),
  /** A command's first words, or the name of an MCP tool. */
  pattern: z.string().max(20_000),
  /** `flag` is a rule from `--allow`. */
  scope: z.enum(['chat', 'project', 'flag']),
});
export type Rule = z.infer<typeof ruleSchema>;

import * as z from 'zod';

export const todoSchema = z.object({
  id: z.string(),
  text: z.string(),
  status: z.enum(['todo', 'in_progress', 'done']),
});
export type Todo = z.infer<typeof todoSchema>;

/** The whole board after a change. */
const todos = z.object({ type: z.literal('todos'), items: z.array(todoSchema) });

const plan = z.object({ type: z.literal('plan'), text: z.string() });

export const planningRecords = [todos, plan] as const;

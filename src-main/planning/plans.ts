import { lastOf } from '#shared/views/calls.ts';
import { todosOf } from '#shared/views/todos.ts';
import type { Chat } from '../chats/chat.ts';
import { MAX_TODOS, newTodo, setTodos } from './todos.ts';

/** A plan's outermost numbered items, or its bullets where it has no numbers. */
export function stepsOf(plan: string): string[] {
  const prose = plan.replaceAll(/^ *```[^]*?^ *```/gm, '');
  const itemsOf = (marker: RegExp): string[] => {
    const items = [...prose.matchAll(marker)];
    const outermost = Math.min(...items.map(([, indent = '']) => indent.length));
    return items
      .filter(([, indent = '']) => indent.length === outermost)
      .map(([, , text = '']) => text.replaceAll(/\*\*|`|^\[[ x]\] /g, '').trim())
      .filter(Boolean);
  };
  const numbered = itemsOf(/^([ \t]*)(?:#+ )?(?:\*\*)?(?:Step )?\d+[.):] +(.+)$/gim);
  return numbered.length > 0 ? numbered : itemsOf(/^([ \t]*)[-*+] +(.+)$/gm);
}

/** In plan mode, an answer that lays out steps becomes a card that the user can edit and execute. */
export function offerPlan(chat: Chat): void {
  const text = lastOf(chat.branch, 'assistant')?.text ?? '';
  const isPlan = stepsOf(text).length > 0 || /^\W*plan\b/i.test(text);
  if (chat.options.plan && !chat.parent && isPlan) chat.append({ type: 'plan', text });
}

/** Leaves plan mode, seeds the board, and gives the message that sets the model to work. */
export function adoptPlan(chat: Chat, plan: string): string {
  const board = todosOf(chat.branch);
  const steps = stepsOf(plan).map((step) => newTodo(step));
  const added = steps.filter((step) => !board.some(({ text }) => text === step.text));
  if (added.length > 0) setTodos(chat, [...board, ...added].slice(0, MAX_TODOS), 'user');
  chat.configure({ plan: false });
  const edited = plan.trim() !== lastOf(chat.branch, 'plan')?.text.trim();
  return edited ? `Carry out this edited plan:\n\n${plan}` : 'Carry out the plan.';
}

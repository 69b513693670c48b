import type { BodyOf } from '#shared/records/index.ts';
import { openStep } from '#shared/views/calls.ts';
import type { Chat } from './chat.ts';

export const UNFINISHED = {
  interrupted: 'This call was interrupted. It may or may not have taken effect: check before repeating it.',
  cancelled: 'The user stopped the run before this call finished.',
  skipped: 'Not run, because the user rejected an earlier change in this step.',
} satisfies Partial<Record<BodyOf<'result'>['status'], string>>;

/** Gives every call that is still open a result, so that the chat can go on. */
export function settleCalls(chat: Chat, status: keyof typeof UNFINISHED): void {
  for (const { id } of openStep(chat.branch).calls) {
    chat.append({ type: 'result', call: id, status, text: UNFINISHED[status], summary: status });
  }
}

import type { Approval } from '#shared/approvals.ts';
import type { ChatView } from '#shared/views/chat-view.ts';

export type PendingReview = Extract<Approval, { kind: 'review' }>;

export function reviewOf(view: ChatView | undefined): PendingReview | undefined {
  return view?.live.approvals.find((approval) => approval.kind === 'review');
}

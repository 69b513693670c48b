import type { Approval } from '#shared/approvals.ts';

export function ApprovalCard(_props: { chat: string; approval: Approval }): null {
  return null;
}

import type { PermissionQuestion } from '#shared/approvals.ts';
import type { Rule } from '#shared/rules.ts';

export type Verdict =
  | { kind: 'allow' }
  | { kind: 'ask'; question: PermissionQuestion }
  /** `reason` is for the model. */
  | { kind: 'deny'; reason: string };

export const ALLOW: Verdict = { kind: 'allow' };

export function deny(reason: string): Verdict {
  return { kind: 'deny', reason };
}

export function ask(
  question: Pick<PermissionQuestion, 'title' | 'detail' | 'reason'> & Partial<PermissionQuestion>,
): Verdict {
  return { kind: 'ask', question: { kind: 'permission', destructive: false, patterns: [], ...question } };
}

export function deniedByRule({ pattern }: Rule): Verdict {
  return deny(`The user's rule "${pattern}" forbids this. Do not try to do the same thing another way.`);
}

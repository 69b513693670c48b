import type { RecordOf } from '#shared/records/index.ts';

export function PlanCard(_props: { chat: string; record: RecordOf<'plan'> }): null {
  return null;
}

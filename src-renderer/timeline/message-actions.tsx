import type { RecordOf } from '#shared/records/index.ts';

export function MessageActions(_props: { chat: string; record: RecordOf<'user' | 'assistant'> }): null {
  return null;
}

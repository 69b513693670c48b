import { EFFORTS, type Effort } from './options.ts';

/** The least that a model offers at or above `wanted`, or else its most. Undefined if it does not reason. */
export function nearestEffort(wanted: Effort, offered: Effort[]): Effort | undefined {
  return EFFORTS.slice(EFFORTS.indexOf(wanted)).find((effort) => offered.includes(effort)) ?? offered.at(-1);
}

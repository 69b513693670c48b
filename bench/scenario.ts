import type { Agent } from './agent.ts';

/** Figures by their label, which ends in their unit. */
export type Figures = Record<string, number>;

/** The default export of each file in `scenarios/` is one table of `npm run bench`. */
export interface Scenario {
  title: string;
  /** One run. It throws if any step gave a wrong result, so that a fast error cannot pass. */
  measure(agent: Agent): Promise<Figures>;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

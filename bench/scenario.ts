import type { Agent } from './agent.ts';

/** Figures by their label, which ends in their unit. */
export type Figures = Record<string, number>;

/** Figures by the name of their column. */
export type Columns = Record<string, Figures>;

/** A ceiling for Cass's figure: fixed, or a multiple of one peer's, or else of the best peer's. */
export type Target = { atMost: number } | { times: number; peer?: string };

/** The default export of each file in `scenarios/` is one table of `npm run bench`. */
export interface Scenario {
  title: string;
  /** Who runs beside Cass under `--peers`. */
  peers?: 'all' | 'with a window';
  /** One run. It throws if any step gave a wrong result, so that a fast error cannot pass. */
  measure(agent: Agent): Promise<Figures>;
  targets?: Record<string, Target>;
}

/** A table without peers, which names its own columns. */
export interface SoloScenario {
  title: string;
  measureColumns(): Promise<Columns>;
  targets?: Record<string, Target>;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

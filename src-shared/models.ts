import type { Effort } from './options.ts';

export interface ModelInfo {
  /** `provider:model`. */
  ref: string;
  provider: string;
  id: string;
  name: string;
  contextWindow: number;
  maxOutput?: number;
  /** Absent when nobody has said. */
  vision?: boolean;
  tools: boolean;
  streaming: boolean;
  /** Empty when the model does not reason, and without `off` when it must. */
  efforts: Effort[];
  fast: boolean;
  /** US dollars per million tokens, as the user entered them. */
  price?: { input: number; cached?: number; output: number };
}

/** What a server or the catalogue says of a model. An absent field is unknown. */
export interface ModelFacts extends Partial<Omit<ModelInfo, 'ref' | 'provider' | 'price'>> {
  id: string;
  /** Bytes on disk, for a local model. */
  size?: number;
}

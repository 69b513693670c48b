import type { Draft } from '../draft.ts';
import type { Outgoing } from '../outgoing.ts';
import type { Bytes } from '../transport.ts';

/** One protocol: how a request is written, and how its reply is read. */
export interface Wire {
  path: string;
  /** Fields of the body that a request can do without, when the server refuses one by name. */
  optional: string[];
  /** Local models are served in it, and they may write calls as text. */
  textCalls?: boolean;
  /** The model signs its reasoning against everything before it, and refuses it once any of that changes. */
  bindsReasoning?(model: string): boolean;
  /** The messages come last, so that each body starts with the bytes of the one before. */
  body(request: Outgoing): object;
  headers?(request: Outgoing): Record<string, string>;
  read(body: Bytes, draft: Draft): Promise<void>;
}

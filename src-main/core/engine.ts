import { join } from 'node:path';
import type { EngineEvent, RequestName } from '#shared/contract/index.ts';
import type { AccessMode } from '#shared/options.ts';
import { Blobs } from './blobs.ts';
import type { Fetcher } from './http.ts';
import { Owner } from './owner.ts';

/** The command-line options that the engine obeys. They beat the environment and every file. */
export interface Flags {
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  contextWindow?: number;
  mode?: AccessMode;
  plan?: boolean;
  sandbox?: boolean;
  allow?: string[];
  mcpConfig?: string;
  trust?: boolean;
  yes?: boolean;
}

export interface EngineOptions {
  /** `CASS_HOME`. */
  home: string;
  /** The bundled manual. */
  docs: string;
  /** The engine reads its environment here, never from `process.env`. */
  env: NodeJS.ProcessEnv;
  flags: Flags;
  /** False when nobody is there to answer a question. */
  interactive: boolean;
  /** The host's own, so that its proxy settings apply. */
  fetch: typeof fetch;
  /** For requests to models, where the host has a quicker way than `fetch`. */
  modelFetch?: Fetcher;
}

/** The root owner. It knows no host: hosts listen to it and call into it. */
export class Engine extends Owner {
  readonly home: string;
  readonly docs: string;
  readonly env: NodeJS.ProcessEnv;
  readonly flags: Flags;
  readonly interactive: boolean;
  readonly fetch: typeof fetch;
  readonly modelFetch: Fetcher;
  readonly blobs: Blobs;
  readonly #listeners = new Set<(event: EngineEvent) => void>();

  constructor(options: EngineOptions) {
    super();
    this.home = options.home;
    this.docs = options.docs;
    this.env = options.env;
    this.flags = options.flags;
    this.interactive = options.interactive;
    this.fetch = options.fetch;
    this.modelFetch = options.modelFetch ?? options.fetch;
    this.blobs = new Blobs(join(options.home, 'blobs'));
  }

  listen(listener: (event: EngineEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: EngineEvent): void {
    for (const listener of this.#listeners) listener(event);
  }

  /** Makes views that show `request`, for the chat or project `scope`, ask again. */
  invalidate(request: RequestName, scope?: string): void {
    this.emit({ type: 'stale', request, scope });
  }
}

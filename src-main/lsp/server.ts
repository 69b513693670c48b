import { pathToFileURL } from 'node:url';
import type { Problem } from '#shared/contract/diagnostics.ts';
import type { Project } from '../core/project.ts';
import { languageOf, type ServerSpec } from './catalogue.ts';
import { Connection } from './connection.ts';
import { Diagnostics } from './diagnostics.ts';
import { until } from './until.ts';

const IDLE_MS = 15 * 60_000;
const RECENT_FILES = 6;
const EVENT_TYPES = { create: 1, update: 2, delete: 3 };

export interface FileEvent {
  path: string;
  type: keyof typeof EVENT_TYPES;
}

/** One caller's turn with a server. Paths are real. */
export interface Session {
  /** Makes the server see `text` in place of the file, until the session ends. */
  show(path: string, text: string): void;
  /** The problems of a file that has been shown. */
  problems(path: string): Promise<Problem[]>;
  request<Result>(method: string, params: object): Promise<Result>;
}

/**
 * Callers take turns, and each closes the documents that it opened. So the server sees only the disk between
 * turns, and text that one chat proposes never colours the answers to another.
 */
export class LanguageServer {
  readonly connection: Connection;
  readonly diagnostics: Diagnostics;
  /** The files shown most lately, oldest first. */
  recent: string[] = [];
  #queue: Promise<unknown>;
  #version = 0;
  readonly #idle: NodeJS.Timeout;
  /** True once Cass itself has ended the server. */
  retired = false;

  constructor(
    project: Project,
    readonly spec: ServerSpec,
    readonly command: string[],
    env: NodeJS.ProcessEnv,
  ) {
    this.connection = new Connection(project, command, env);
    this.diagnostics = new Diagnostics(this.connection);
    this.#queue = this.connection.initialize(spec.initializationOptions);
    this.#idle = setTimeout(() => this.retire(), IDLE_MS).unref();
    this.connection.ended.addEventListener('abort', () => clearTimeout(this.#idle));
  }

  /** Ends the server once the turns that were asked for are over. */
  retire(): void {
    this.retired = true;
    void this.#queue.then(() => this.connection.end('was stopped'));
  }

  filesChanged(events: FileEvent[]): void {
    const changes = events.map(({ path, type }) => ({
      uri: pathToFileURL(path).href,
      type: EVENT_TYPES[type],
    }));
    this.#queue = this.#queue.then(() =>
      this.connection.notify('workspace/didChangeWatchedFiles', { changes }),
    );
  }

  session<Result>(signal: AbortSignal, task: (session: Session) => Promise<Result>): Promise<Result> {
    const turn = this.#queue.then(() => this.#run(signal, task));
    this.#queue = turn.catch(() => {});
    return until(turn, signal);
  }

  async #run<Result>(signal: AbortSignal, task: (session: Session) => Promise<Result>): Promise<Result> {
    const { connection, diagnostics, spec } = this;
    connection.ended.throwIfAborted();
    signal.throwIfAborted();
    this.#idle.refresh();
    // Servers refuse an unknown request in order, so by its answer they have said all about the last turn.
    if (!diagnostics.canAsk) await connection.request('$/cass/flush', {}, signal).catch(() => {});

    const open = new Map<string, { version: number; at: number }>();
    let settled: Promise<void> | undefined;
    const settle = (): Promise<void> | undefined =>
      spec.savedOnly ? (settled ??= diagnostics.settle(signal)) : undefined;
    const session: Session = {
      show: (path, text) => {
        const textDocument = { uri: pathToFileURL(path).href, version: ++this.#version };
        if (open.has(path))
          connection.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
        else
          connection.notify('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: languageOf(spec, path), text },
          });
        if (spec.savedOnly) connection.notify('textDocument/didSave', { textDocument });
        open.set(path, { version: this.#version, at: performance.now() });
        this.recent = [...this.recent.filter((each) => each !== path), path].slice(-RECENT_FILES);
      },
      problems: async (path) => {
        const sent = open.get(path);
        if (!sent) return [];
        await settle();
        return spec.savedOnly ? diagnostics.lastPublished(path) : diagnostics.of(path, sent, signal);
      },
      request: async (method, params) => {
        await settle();
        return connection.request(method, params, signal);
      },
    };
    try {
      return await task(session);
    } finally {
      for (const path of open.keys())
        connection.notify('textDocument/didClose', { textDocument: { uri: pathToFileURL(path).href } });
    }
  }
}

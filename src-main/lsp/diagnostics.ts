import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type {
  Diagnostic,
  PublishDiagnosticsParams,
  RegistrationParams,
} from 'vscode-languageserver-protocol';
import type { Problem } from '#shared/contract/diagnostics.ts';
import type { Connection } from './connection.ts';
import { until } from './until.ts';

/** A server that pushes may publish in several rounds, and never says which is the last. */
const QUIET_MS = 200;
/** A check that a save starts takes a moment to announce itself. */
const QUIET_AFTER_SAVE_MS = 700;
const POLL_MS = 25;
const TSSERVER_REQUEST = 'typescript.tsserverRequest';
/** The protocol's codes for "ask again": the server cancelled the request, or the content changed. */
const RETRY_CODES = [-32802, -32801, -32800];

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  category: string;
}

/** Gets a document's problems from one server, by asking where it can and by listening where it cannot. */
export class Diagnostics {
  readonly #published = new Map<string, PublishDiagnosticsParams & { at: number }>();
  readonly #busyWith = new Set<unknown>();
  #registered = false;
  #lastActivity = 0;

  constructor(private readonly connection: Connection) {
    const { rpc } = connection;
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      this.#registered ||= registrations.some(({ method }) => method === 'textDocument/diagnostic');
      return null;
    });
    rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      this.#lastActivity = performance.now();
      if (params.uri.startsWith('file:'))
        this.#published.set(keyOf(fileURLToPath(params.uri)), { ...params, at: this.#lastActivity });
    });
    rpc.onUnhandledProgress(({ token, value }) => {
      this.#lastActivity = performance.now();
      if ((value as { kind?: string }).kind === 'end') this.#busyWith.delete(token);
      else this.#busyWith.add(token);
    });
  }

  get canAsk(): boolean {
    return (
      this.#registered || Boolean(this.connection.capabilities.diagnosticProvider) || this.#wrapsTsserver
    );
  }

  get #wrapsTsserver(): boolean {
    return this.connection.capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST) ?? false;
  }

  /** For an open document, whose text was sent as `version` at time `at`. */
  async of(path: string, sent: { version: number; at: number }, signal: AbortSignal): Promise<Problem[]> {
    const isCurrent = (): boolean => {
      const published = this.#published.get(keyOf(path));
      return (
        published !== undefined && published.at > sent.at && (published.version ?? Infinity) >= sent.version
      );
    };
    // Some servers say that they can be asked only after they have started.
    await this.#waitFor(() => this.canAsk || (isCurrent() && this.#isQuiet(QUIET_MS)), signal);
    if (this.#wrapsTsserver) return this.#askTsserver(path, signal);
    return this.canAsk ? this.#ask(path, signal) : this.lastPublished(path);
  }

  lastPublished(path: string): Problem[] {
    return problemsOf(this.#published.get(keyOf(path))?.diagnostics ?? []);
  }

  /** Resolves when the work that a start or a save set off has ended. */
  async settle(signal: AbortSignal): Promise<void> {
    this.#lastActivity = performance.now();
    await this.#waitFor(() => this.#isQuiet(QUIET_AFTER_SAVE_MS), signal);
  }

  #isQuiet(ms: number): boolean {
    return this.#busyWith.size === 0 && performance.now() - this.#lastActivity >= ms;
  }

  async #waitFor(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition()) await until(delay(POLL_MS), signal, this.connection.ended);
  }

  async #ask(path: string, signal: AbortSignal): Promise<Problem[]> {
    const params = { textDocument: { uri: pathToFileURL(path).href } };
    for (;;) {
      try {
        const report = await this.connection.request<{ items?: Diagnostic[] } | null>(
          'textDocument/diagnostic',
          params,
          signal,
        );
        return problemsOf(report?.items ?? []);
      } catch (error) {
        if (!RETRY_CODES.includes((error as { code?: number }).code ?? 0)) throw error;
        await until(delay(POLL_MS), signal);
      }
    }
  }

  /** typescript-language-server pushes an empty list before its type check ends, so tsserver is asked instead. */
  async #askTsserver(path: string, signal: AbortSignal): Promise<Problem[]> {
    const found: TsserverDiagnostic[] = [];
    for (const kind of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
      const params = { command: TSSERVER_REQUEST, arguments: [kind, { file: pathToFileURL(path).href }] };
      const reply = await this.connection.request<{ body?: TsserverDiagnostic[] }>(
        'workspace/executeCommand',
        params,
        signal,
      );
      found.push(...(reply.body ?? []));
    }
    return found.map(({ start, end, text, category }) => ({
      line: start.line,
      column: start.offset,
      endLine: end.line,
      endColumn: end.offset,
      severity: category === 'error' ? 'error' : 'warning',
      message: text,
    }));
  }
}

/** Servers spell a Windows drive letter in either case. */
function keyOf(path: string): string {
  return process.platform === 'win32' ? path.toLowerCase() : path;
}

/** Leaves out hints and remarks. */
function problemsOf(diagnostics: Diagnostic[]): Problem[] {
  return diagnostics
    .filter(({ severity = 1 }) => severity <= 2)
    .map(({ range: { start, end }, severity, message }): Problem => ({
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      severity: severity === 2 ? 'warning' : 'error',
      message: typeof message === 'string' ? message : message.value,
    }))
    .sort((a, b) => a.line - b.line || a.column - b.column);
}

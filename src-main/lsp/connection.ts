import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import {
  CancellationTokenSource,
  ConnectionError,
  createMessageConnection,
  ErrorCodes,
  ResponseError,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import type {
  ClientCapabilities,
  InitializeResult,
  ServerCapabilities,
} from 'vscode-languageserver-protocol';
import { oneLine } from '#shared/words.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { endTree, spawnOwned } from '../workspace/processes/spawn.ts';
import { until } from './until.ts';

const START_TIMEOUT_MS = 60_000;

const CAPABILITIES: ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    symbol: {},
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
    hover: { contentFormat: ['markdown', 'plaintext'] },
    definition: {},
    references: {},
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

/** A language server's process, and the messages to and from it. */
export class Connection {
  readonly name: string;
  readonly rpc: MessageConnection;
  capabilities: ServerCapabilities = {};
  readonly #child: ChildProcess;
  readonly #ended = new AbortController();

  constructor(
    private readonly project: Project,
    [program = '', ...args]: string[],
    env: NodeJS.ProcessEnv,
  ) {
    this.name = basename(program);
    const child = spawnOwned(project, program, args, { cwd: project.root, env });
    this.#child = child;
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(-4000)));
    child.stdin?.on('error', () => {});
    child.on('error', (error) => this.end(`could not start: ${error.message}`));
    child.on('close', (code, signal) => {
      const lastWords = oneLine(/^.*\berror\b.*/im.exec(said)?.[0] ?? said.slice(-300), 300);
      this.end(`stopped (${signal ?? `exit ${code}`})${lastWords && `: ${lastWords}`}`);
    });

    this.rpc = createMessageConnection(child.stdout as Readable, child.stdin as Writable);
    this.rpc.onRequest((method, params) => this.#answer(method, params));
    this.rpc.listen();
  }

  /** Aborts, with the cause, when the server is gone. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  async initialize(initializationOptions: unknown): Promise<void> {
    const rootUri = pathToFileURL(this.project.root).href;
    const params = {
      processId: process.pid,
      clientInfo: { name: 'Cass' },
      rootUri,
      workspaceFolders: this.#folders(),
      capabilities: CAPABILITIES,
      initializationOptions,
    };
    try {
      const result = await this.request<InitializeResult>(
        'initialize',
        params,
        AbortSignal.timeout(START_TIMEOUT_MS),
      );
      this.capabilities = result.capabilities;
      this.notify('initialized', {});
    } catch (error) {
      this.end(`did not start: ${messageOf(error)}`);
    }
  }

  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    this.ended.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    try {
      return await until(
        this.rpc.sendRequest<Result>(method, params, cancellation.token),
        signal,
        this.ended,
      );
    } catch (error) {
      if (signal.aborted && !this.ended.aborted) cancellation.cancel();
      // A broken pipe comes a moment before the exit, which says more.
      const unwritten = error instanceof ResponseError && error.code === ErrorCodes.MessageWriteError;
      if (unwritten || error instanceof ConnectionError)
        await until(new Promise(() => {}), signal, this.ended);
      throw error;
    }
  }

  /** A failed write means that the process is gone, which `ended` reports. */
  notify(method: string, params: object): void {
    const send = async (): Promise<void> => this.rpc.sendNotification(method, params);
    send().catch(() => {});
  }

  end(cause: string): void {
    if (this.ended.aborted) return;
    this.#ended.abort(new UserError(`The language server ${this.name} ${cause.replace(/\.$/, '')}.`));
    this.rpc.dispose();
    void endTree(this.#child);
  }

  #folders(): { uri: string; name: string }[] {
    return [{ uri: pathToFileURL(this.project.root).href, name: basename(this.project.root) }];
  }

  #answer(method: string, params: unknown): unknown {
    if (method === 'workspace/workspaceFolders') return this.#folders();
    if (method === 'workspace/applyEdit') return { applied: false };
    if (method !== 'workspace/configuration') return null;
    return (params as { items: { section?: string }[] }).items.map(({ section }) => this.#settings(section));
  }

  #settings(section: string | undefined): object | null {
    // Left alone, TypeScript downloads type packages for a JavaScript project.
    if (section === 'typescript' || section === 'js/ts') return { disableAutomaticTypeAcquisition: true };
    if (section !== 'python') return null;
    // Without the project's own interpreter, every import of a dependency would be an error.
    const interpreters = [
      '.venv/bin/python',
      '.venv/Scripts/python.exe',
      'venv/bin/python',
      'venv/Scripts/python.exe',
    ];
    return { pythonPath: interpreters.map((path) => join(this.project.origin.root, path)).find(existsSync) };
  }
}

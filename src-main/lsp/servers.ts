import { basename } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { isTrusted, onTrustChange, type TrustItem } from '../settings/trust.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import { loginEnvironment } from '../workspace/processes/environment.ts';
import { findCommand, languageOf, serverSpecs, type ServerSpec } from './catalogue.ts';
import type { FileEvent, LanguageServer } from './server.ts';

const MAX_CRASHES = 3;
/** How long an answer to "is it installed?" holds. */
const LOOKUP_MS = 5000;
const UNWATCHED = ['.git', '.cass', 'target', '.venv', 'venv', '**/node_modules', '**/__pycache__'];
/** Installed packages are not watched. A change to one of these means that they have changed. */
const LOCK_FILE = /^(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|uv\.lock|poetry\.lock)$/;

export interface Unavailable {
  state: 'missing' | 'untrusted' | 'failed';
  note: string;
}

/** A project's language servers, each started on first need. */
class LanguageServers {
  readonly #running = new Map<string, LanguageServer>();
  readonly #crashes = new Map<string, { count: number; cause: string }>();
  readonly #commands = new Map<string, { command?: string[]; at: number }>();
  #watching?: Promise<void>;

  constructor(private readonly project: Project) {
    project.onClose(() => this.reset());
    onTrustChange(project, () => {
      for (const server of this.#running.values())
        if (!isTrusted(project, this.#trustItem(server.spec, server.command))) this.#retire(server);
      project.engine.invalidate('diagnostics.proposal');
    });
  }

  /** Groups the files by the server for their language, leaving out those that have none. */
  group<File extends { path: string }>(files: File[]): [ServerSpec, File[]][] {
    const { engine, root } = this.project;
    if (!preferencesOf(engine).languageServers) return [];
    const specs = serverSpecs(engine);
    const groups = new Map<ServerSpec, File[]>();
    for (const file of files) {
      const spec = specs.find((each) => languageOf(each, file.path));
      if (spec && isInside(root, file.path)) groups.set(spec, [...(groups.get(spec) ?? []), file]);
    }
    return [...groups];
  }

  async get(spec: ServerSpec): Promise<LanguageServer | Unavailable> {
    const command = await this.commandOf(spec);
    if (!command)
      return { state: 'missing', note: `No language server for ${spec.id} is installed. ${spec.install}` };
    if (!isTrusted(this.project, this.#trustItem(spec, command)))
      return { state: 'untrusted', note: `The ${spec.id} language server is not trusted yet. See /trust.` };

    const [{ LanguageServer }, env] = await Promise.all([
      import('./server.ts'),
      commandEnvironment(this.project.engine),
      (this.#watching ??= this.#watch()),
    ]);
    const crashes = this.#crashes.get(spec.id);
    if (this.project.closed) return { state: 'failed', note: 'The project has closed.' };
    if (crashes && crashes.count >= MAX_CRASHES)
      return { state: 'failed', note: `${crashes.cause} Run /lsp restart to try again.` };
    const known = this.#running.get(spec.id);
    if (known && !known.retired && known.command.join('\0') === command.join('\0')) return known;
    if (known) this.#retire(known);

    const server = new LanguageServer(this.project, spec, command, env);
    this.#running.set(spec.id, server);
    server.connection.ended.addEventListener('abort', () => {
      if (this.#running.get(spec.id) === server) this.#running.delete(spec.id);
      const cause = messageOf(server.connection.ended.reason);
      if (!server.retired) this.#crashes.set(spec.id, { count: (crashes?.count ?? 0) + 1, cause });
    });
    return server;
  }

  async commandOf(spec: ServerSpec): Promise<string[] | undefined> {
    const key = JSON.stringify(spec.commands);
    const known = this.#commands.get(key);
    if (known && Date.now() - known.at < LOOKUP_MS) return known.command;
    const command = findCommand(this.project, spec, await loginEnvironment(this.project.engine));
    this.#commands.set(key, { command, at: Date.now() });
    return command;
  }

  /** What `/lsp` shows. Starts nothing. */
  stateOf({ id }: ServerSpec): string {
    if (this.#running.has(id)) return 'Running';
    return this.#crashes.get(id)?.cause ?? 'Starts on first need, once trusted';
  }

  filesChanged(events: FileEvent[]): void {
    for (const server of this.#running.values()) {
      if (events.some(({ path }) => LOCK_FILE.test(basename(path)))) this.#retire(server);
      else server.filesChanged(events);
    }
  }

  /** Stops every server and forgets their failures. Each starts again when it is needed. */
  reset(): void {
    for (const server of this.#running.values()) this.#retire(server);
    this.#crashes.clear();
    this.#commands.clear();
  }

  #retire(server: LanguageServer): void {
    this.#running.delete(server.spec.id);
    server.retire();
  }

  #trustItem({ id }: ServerSpec, [program = '', ...args]: string[]): TrustItem {
    const line = [displayPath(this.project.origin.root, program), ...args].join(' ');
    const origin = isInside(this.project.origin.root, program)
      ? 'This program is in the project.'
      : 'This program is installed on your machine.';
    const detail = `${line}\n\n${origin} It checks edits for errors, and may run this project's build scripts and plug-ins. Edits work without it.`;
    return { id: `lsp:${id}`, title: `Error checks by the ${id} language server`, detail, content: line };
  }

  /** Most servers leave it to their client to say what commands and editors change on disk. */
  async #watch(): Promise<void> {
    try {
      const { subscribe } = await import('@parcel/watcher');
      const backend = ({ linux: 'inotify', darwin: 'fs-events', win32: 'windows' } as const)[
        process.platform as 'linux'
      ];
      const subscription = await subscribe(
        this.project.root,
        // Once events are lost, only a fresh start is sure to see the disk as it is.
        (error, events) => (error ? this.reset() : this.filesChanged(events)),
        { ignore: UNWATCHED, backend },
      );
      if (this.project.closed) await subscription.unsubscribe();
      else this.project.onClose(() => subscription.unsubscribe().catch(() => {}));
    } catch {
      // With no watches left on the system, servers still hear of Cass's edits and get each file that is asked about.
    }
  }
}

export const languageServersOf = perOwner((project: Project) => new LanguageServers(project));

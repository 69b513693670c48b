import type { CallToolResult, Tool as RemoteTool } from '@modelcontextprotocol/sdk/types.js';
import type { McpStatus } from '#shared/contract/mcp.ts';
import { oneLine } from '#shared/words.ts';
import { hasCode, messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { within } from '../workspace/processes/running-command.ts';
import { withVariables, type ServerConfig } from './config.ts';
import type { Session } from './session.ts';

const LOG_KEPT = 20_000;
const CONNECTION_CLOSED = '-32000';

/** One configured server, and its connection if it has one. */
export class McpServer {
  status: McpStatus = 'off';
  problem?: string;
  tools: RemoteTool[] = [];
  log = '';
  /** Settles when the latest attempt to connect has. */
  settled: Promise<void> = Promise.resolve();
  startedAt = 0;
  /** It had been working, so starting it again is worth a try. */
  crashed = false;
  #session?: Session;
  #attempt = new AbortController();

  constructor(
    private readonly project: Project,
    readonly config: ServerConfig,
    private readonly onChange: () => void,
  ) {}

  connect(): Promise<void> {
    const previous = this.disconnect('connecting');
    this.startedAt = Date.now();
    return (this.settled = this.#connect(previous, this.#attempt.signal));
  }

  async disconnect(status: McpStatus = 'off', problem?: string): Promise<void> {
    const session = this.#session;
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.#session = undefined;
    this.tools = [];
    this.crashed = false;
    this.#set(status, problem);
    await session?.close();
  }

  async call(
    name: string,
    input: unknown,
    signal: AbortSignal,
    onProgress: (text: string) => void,
  ): Promise<CallToolResult> {
    const attempt = (): Promise<CallToolResult> => {
      if (this.#session) return this.#session.call(name, input, signal, onProgress);
      throw new UserError(`The MCP server "${this.config.name}" is not connected. ${this.problem ?? ''}`);
    };
    try {
      return await attempt();
    } catch (error) {
      // A remote server that restarted has forgotten this session, and refused the call unread.
      if (hasCode(error, '400', '404')) {
        await within(this.status === 'connecting' ? this.settled : this.connect(), Infinity, signal);
        return attempt();
      }
      if ((await import('./session.ts')).needsSignIn(error)) await this.disconnect('sign-in');
      if (!this.crashed || !hasCode(error, CONNECTION_CLOSED)) throw error;
      throw new UserError(
        `The MCP server "${this.config.name}" ended during this call, and starts again with the next turn. ${this.problem}`,
      );
    }
  }

  /** Gives the page to sign in at, and connects once the user has. */
  async signIn(): Promise<string> {
    const { engine } = this.project;
    const { url } = withVariables(this.config.settings, await commandEnvironment(engine));
    if (!url || this.status !== 'sign-in')
      throw new UserError(`"${this.config.name}" is not asking for a sign-in.`);
    const { signal } = this.#attempt;
    const { url: page, done } = await (await import('./oauth.ts')).beginSignIn(engine, url, signal);
    done.then(
      () => this.connect(),
      (error: unknown) => signal.aborted || this.#set('sign-in', messageOf(error)),
    );
    return page;
  }

  async #connect(previous: Promise<void>, signal: AbortSignal): Promise<void> {
    const [{ openSession, needsSignIn }] = await Promise.all([import('./session.ts'), previous]);
    const events = {
      tools: (tools: RemoteTool[]): void => {
        if (!signal.aborted) this.tools = tools;
        this.onChange();
      },
      log: (text: string): void => {
        this.log = (this.log + text).slice(-LOG_KEPT);
        this.onChange();
      },
      closed: (): void => {
        if (signal.aborted) return;
        void this.disconnect('failed', this.#farewell());
        this.crashed = true;
      },
    };
    try {
      const session = await openSession(this.project, this.config.settings, events, signal);
      if (signal.aborted) return await session.close();
      this.#session = session;
      this.#set('connected');
    } catch (error) {
      if (signal.aborted) return;
      if (needsSignIn(error)) return this.#set('sign-in');
      if (hasCode(error, CONNECTION_CLOSED)) return this.#set('failed', this.#farewell());
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
      this.#set('failed', messageOf(error) + cause);
    }
  }

  #farewell(): string {
    // A crash ends in a stack trace, whose cause is further up.
    const lines = this.log.trimEnd().split('\n').slice(-30);
    const last = oneLine(
      lines.findLast((line) => /^\S*error\b/i.test(line)) ?? lines.slice(-3).join(' '),
      300,
    );
    return last
      ? `It ended after printing: ${last}`
      : 'It ended without a word. Run its command in a terminal to see why.';
  }

  #set(status: McpStatus, problem?: string): void {
    this.status = status;
    this.problem = problem;
    this.onChange();
  }
}

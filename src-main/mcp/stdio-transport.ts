import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { endTree, spawnOwned } from '../workspace/processes/spawn.ts';
import type { ServerSettings } from './config.ts';

/** What a package runner needs to get through a company's network. */
const NETWORK_VARIABLE = /^(?:(?:https?|no|all)_proxy|node_extra_ca_certs|ssl_cert_file|lang|tmpdir)$/i;

/** The SDK's own transport ends only its direct child, which leaves the server behind `npx` running. */
export class OwnedStdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  #child?: ChildProcess;
  readonly #buffer = new ReadBuffer();

  constructor(
    private readonly project: Project,
    private readonly settings: ServerSettings,
    private readonly userEnv: NodeJS.ProcessEnv,
    private readonly log: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command = '', args = [], cwd = '.' } = this.settings;
    const inherited = Object.entries(this.userEnv).filter(
      ([name]) => DEFAULT_INHERITED_ENV_VARS.includes(name.toUpperCase()) || NETWORK_VARIABLE.test(name),
    );
    const env = { ...Object.fromEntries(inherited), ...this.settings.env };
    const child = spawnOwned(this.project, command, args, { cwd: resolve(this.project.root, cwd), env });
    this.#child = child;
    child.on('close', () => this.onclose?.());
    child.stdin?.on('error', (error) => this.onerror?.(error));
    child.stderr?.setEncoding('utf8').on('data', this.log);
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    try {
      await once(child, 'spawn');
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
      throw new UserError(
        `The command "${command}" was not found. Install it, or give its full path. PATH is ${env.PATH}`,
      );
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    if (this.#child) await endTree(this.#child);
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch (error) {
      this.log(`${messageOf(error)}\n`);
      return void this.close();
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        // Servers print greetings on the wrong stream. The lines after one are still good.
        this.log(`Skipped a line that is not a message: ${messageOf(error)}\n`);
      }
    }
  }
}

import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/sdk/client/stdio.js';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { endTree, spawnOwned } from '../workspace/processes/spawn.ts';
import type { ServerSettings } from './config.ts';

/** What a package runner needs to get through a company's network. */
const NETWORK_VARIABLE = /^(?:(?:https?|no|all)_proxy|node_extra_ca_certs|ssl_cert_file|lang|tmpdir)$/i;

const MAX_MESSAGE_MB = 64;
const LAST_WORDS_MS = 200;

/** The SDK's own transport ends only its direct child, which leaves the server behind `npx` running. */
export class OwnedStdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  #child?: ChildProcess;
  #partialLine = '';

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
    const folder = resolve(this.project.root, cwd);
    if (!existsSync(folder)) throw new UserError(`Its folder ${folder} does not exist. Correct "cwd".`);
    const child = spawnOwned(this.project, command, args, { cwd: folder, env });
    this.#child = child;
    child.on('close', () => this.onclose?.());
    // What the server started may hold its pipes open. Its last words get a moment to arrive.
    child.on('exit', () => setTimeout(() => void this.close(), LAST_WORDS_MS).unref());
    child.stdin?.on('error', (error) => this.onerror?.(error));
    child.stderr?.setEncoding('utf8').on('data', this.log);
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => this.#receive(chunk));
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

  #receive(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? '';
    // Servers print greetings on the wrong stream. The lines after one are still good.
    const junk: string[] = [];
    for (const line of lines) {
      const message = parseMessage(line);
      if (message) this.onmessage?.(message);
      else junk.push(`${line}\n`);
    }
    if (junk.length > 0) this.log(junk.join(''));
    if (this.#partialLine.length <= MAX_MESSAGE_MB * 2 ** 20) return;
    this.#partialLine = '';
    this.log(`Cass ended the server, since it sent a message over ${MAX_MESSAGE_MB} MB.\n`);
    void this.close();
  }
}

function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    // Failing to parse costs far more than this check, and junk can come in floods.
    return line.includes('"jsonrpc"') ? deserializeMessage(line) : undefined;
  } catch {
    return undefined;
  }
}

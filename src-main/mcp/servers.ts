import { join } from 'node:path';
import type { Tool as RemoteTool } from '@modelcontextprotocol/sdk/types.js';
import { parseArgsStringToArgv } from 'string-argv';
import * as z from 'zod';
import type { McpOverview } from '#shared/contract/mcp.ts';
import type { Chat } from '../chats/chat.ts';
import type { Tool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { redactKeys } from '../settings/keys.ts';
import { version } from '../settings/schemas.ts';
import { StoredFile } from '../settings/stored-file.ts';
import { isTrusted, onTrustChange, withdrawTrustRequest } from '../settings/trust.ts';
import { loadConfigs, targetOf, trustItemOf, type ServerConfig } from './config.ts';
import { McpServer } from './server.ts';
import { aliasFor, asTool } from './tools.ts';

/** Past either, tools are described on demand: their schemas would crowd out the work. */
const UP_FRONT = { tools: 40, characters: 32_000 };

interface NamedTool {
  server: McpServer;
  remote: RemoteTool;
  alias: string;
}

/** A project's servers, shared by its chats. */
class McpServers {
  warnings: string[] = [];
  readonly #servers = new Map<string, McpServer>();
  readonly #adHoc = new Map<string, ServerConfig>();
  readonly #switches: StoredFile<{ version: 1; off: string[] }>;
  readonly #chats = new Set<Chat>();
  #cache?: { off: string[]; tools: Tool[] };

  constructor(private readonly project: Project) {
    const schema = (): z.ZodType<{ version: 1; off: string[] }> =>
      z.object({ version: version(), off: z.array(z.string()) });
    this.#switches = new StoredFile(join(project.origin.stateFolder, 'mcp-tools.json'), schema, {
      version: 1,
      off: [],
    });
    onTrustChange(project, () => this.#servers.size > 0 && this.refresh());
    project.onClose(async () => void (await Promise.all(this.all.map((server) => server.disconnect()))));
  }

  get all(): McpServer[] {
    return [...this.#servers.values()];
  }

  get tools(): Tool[] {
    // The switches are shared with the project's worktrees, and with other processes.
    const { off } = this.#switches.value;
    if (this.#cache?.off === off) return this.#cache.tools;
    const enabled = this.#named().filter(({ alias }) => !off.includes(alias));
    const size = JSON.stringify(enabled.map(({ remote }) => remote)).length;
    const listing = enabled.length > UP_FRONT.tools || size > UP_FRONT.characters ? 'on-demand' : 'roomy';
    const tools = enabled.map(({ server, remote, alias }) => asTool(server, remote, alias, listing));
    this.#cache = { off, tools };
    return tools;
  }

  /** A worktree's servers end with the last chat that used them, so that they do not pile up. */
  keepFor(chat: Chat): void {
    if (this.project === this.project.origin || this.#chats.has(chat)) return;
    this.#chats.add(chat);
    chat.onClose(() => {
      this.#chats.delete(chat);
      if (this.#chats.size > 0) return;
      for (const server of this.all) void server.disconnect();
      this.#servers.clear();
    });
  }

  /** Brings the servers in line with the files and with trust. It starts them, and does not wait. */
  refresh(): void {
    const { configs, warnings } = loadConfigs(this.project);
    const wanted = new Map([...configs, ...this.#adHoc.values()].map((config) => [config.name, config]));
    this.warnings = warnings;
    for (const [name, server] of this.#servers) {
      if (JSON.stringify(wanted.get(name)) === JSON.stringify(server.config)) continue;
      this.#servers.delete(name);
      if (server.config.shipped) withdrawTrustRequest(this.project, trustItemOf(server.config).id);
      void server.disconnect();
    }
    for (const config of wanted.values()) {
      const known = this.#servers.get(config.name);
      const server = known ?? new McpServer(this.project, config, () => this.#changed());
      this.#servers.set(config.name, server);
      if (config.settings.disabled && server.status === 'off') continue;
      if (!this.#mayRun(config)) {
        if (server.status !== 'untrusted') void server.disconnect('untrusted');
      } else if (!known || server.status === 'untrusted' || server.crashed) {
        void server.connect();
      }
    }
  }

  named(name: string): McpServer {
    const server = this.#servers.get(name);
    if (server) return server;
    throw new UserError(`There is no MCP server "${name}". /mcp lists them.`);
  }

  /** `target` is a command line or a URL that the user typed. It lasts until Cass quits. */
  async connect(name: string, target?: string): Promise<void> {
    if (!name.trim()) throw new UserError('Give the server a name.');
    if (target) {
      const [command, ...args] = parseArgsStringToArgv(target);
      const settings = /^https?:\/\//i.test(target) ? { url: target.trim() } : { command, args };
      this.#adHoc.set(name, { name, source: '/mcp connect', shipped: false, settings });
    }
    this.refresh();
    const server = this.named(name);
    if (!this.#mayRun(server.config)) {
      await server.disconnect('untrusted');
      throw new UserError(`"${name}" comes with the project, and is not trusted yet. Review it with /trust.`);
    }
    await (server.status === 'connecting' ? server.settled : server.connect());
  }

  async disconnect(name: string): Promise<void> {
    await this.named(name).disconnect();
    if (this.#adHoc.delete(name)) this.refresh();
  }

  switchTool(alias: string, enabled: boolean): void {
    this.#switches.update((stored) => {
      stored.off = [...stored.off.filter((other) => other !== alias), ...(enabled ? [] : [alias])];
    });
    this.#changed();
  }

  overview(): McpOverview {
    const { off } = this.#switches.value;
    const named = this.#named();
    const servers = this.all.map((server) => ({
      name: server.config.name,
      target: targetOf(server.config.settings),
      source: server.config.source,
      status: server.status,
      problem: server.problem,
      log: redactKeys(this.project.engine, server.log),
      tools: named
        .filter((tool) => tool.server === server)
        .map(({ remote: { name, description = '' }, alias }) => ({
          name,
          alias,
          description,
          enabled: !off.includes(alias),
        })),
    }));
    return { servers, warnings: this.warnings };
  }

  #mayRun(config: ServerConfig): boolean {
    return !config.shipped || isTrusted(this.project, trustItemOf(config));
  }

  #named(): NamedTool[] {
    const taken = new Set<string>();
    return this.all.flatMap((server) =>
      server.tools.map((remote) => {
        const alias = aliasFor(server.config.name, remote.name, taken);
        taken.add(alias);
        return { server, remote, alias };
      }),
    );
  }

  #changed(): void {
    this.#cache = undefined;
    this.project.engine.invalidate('mcp.overview', this.project.origin.root);
  }
}

export const mcpOf = perOwner((project: Project) => new McpServers(project));

/** The servers that a chat works with, brought in line with their files. */
export function serversFor(chat: Chat): McpServers {
  const servers = mcpOf(chat.project);
  servers.keepFor(chat.top);
  servers.refresh();
  return servers;
}

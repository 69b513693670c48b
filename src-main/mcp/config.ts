import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { readJsonFile } from '../settings/json-file.ts';
import type { TrustItem } from '../settings/trust.ts';
import { displayPath } from '../workspace/paths.ts';

const PROJECT_FILES = ['.mcp.json', '.cass/mcp.json', '.yaac/mcp.json'];
const MAX_SERVERS = 50;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

export interface ServerSettings {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  disabled?: boolean;
}

export interface ServerConfig {
  name: string;
  source: string;
  /** True when it came with the project, and so waits for trust. */
  shipped: boolean;
  settings: ServerSettings;
}

function fileSchema(): z.ZodType<Partial<Record<'servers' | 'mcpServers', Record<string, ServerSettings>>>> {
  const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
  const server = z
    .object({
      type: z.string(),
      command: z.string().trim().min(1),
      args: z.array(text),
      env: z.record(z.string(), text),
      cwd: z.string(),
      url: z.string().trim().min(1),
      headers: z.record(z.string(), text),
      disabled: z.boolean(),
    })
    .partial()
    .refine(({ command, url }) => !command !== !url, 'give either a "command" or a "url"');
  const servers = z.record(z.string(), server).optional();
  return z
    .object({ servers, mcpServers: servers })
    .refine((file) => file.servers ?? file.mcpServers, 'it needs "servers" or "mcpServers"');
}

/** Every file counts. Of two servers with one name, the one in the earlier file wins. */
export function loadConfigs({ origin: { root }, engine }: Project): {
  configs: ServerConfig[];
  warnings: string[];
} {
  const { CASS_MCP_CONFIG: fromEnv } = engine.env;
  const named = [
    engine.flags.mcpConfig && { path: resolve(root, engine.flags.mcpConfig), shipped: false },
    // A relative path in a shell profile would name a different file in every project.
    fromEnv && { path: resolve(root, fromEnv), shipped: !isAbsolute(fromEnv) },
  ].flatMap((file) => file || []);
  const files = [
    ...named,
    ...PROJECT_FILES.map((name) => ({ path: join(root, name), shipped: true })),
    { path: join(engine.home, 'mcp.json'), shipped: false },
  ];

  const configs = new Map<string, ServerConfig>();
  const warnings = named.flatMap(({ path }) =>
    existsSync(path) ? [] : `The MCP configuration ${path} does not exist.`,
  );
  for (const { path, shipped } of files) {
    try {
      const file = readJsonFile(path, fileSchema);
      for (const [name, settings] of Object.entries({ ...file?.servers, ...file?.mcpServers })) {
        if (!configs.has(name))
          configs.set(name, { name, source: displayPath(root, path), shipped, settings });
      }
    } catch (error) {
      warnings.push(messageOf(error));
    }
  }
  if (configs.size > MAX_SERVERS)
    warnings.push(`Only the first ${MAX_SERVERS} MCP servers are used. Remove some.`);
  return { configs: [...configs.values()].slice(0, MAX_SERVERS), warnings: [...new Set(warnings)] };
}

export function targetOf({ command = '', args = [], url }: ServerSettings): string {
  return (
    url ??
    [command, ...args]
      .map((word) => (/^[\w@%+=:,./${}-]+$/.test(word) ? word : JSON.stringify(word)))
      .join(' ')
  );
}

export function trustItemOf({ name, source, settings }: ServerConfig): TrustItem {
  // Variables can change what runs, so all are shown, except the values of what looks like a literal secret.
  const isSecret = (key: string, value: string): boolean =>
    /token|secret|password|api.?key|authorization/i.test(key) && !value.includes('${');
  const lines = Object.entries({
    ...settings.env,
    ...settings.headers,
    ...(settings.cwd && { cwd: settings.cwd }),
  }).map(([key, value]) => `${key}=${isSecret(key, value) ? '(hidden)' : value}`);
  return {
    id: `mcp:${name}`,
    title: `MCP server "${name}" in ${source}`,
    detail: [targetOf(settings), ...lines].join('\n'),
    content: JSON.stringify(settings),
  };
}

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function withVariables(settings: ServerSettings, env: NodeJS.ProcessEnv): ServerSettings {
  const fill = (text: string): string =>
    text.replaceAll(VARIABLE, (_match, name: string, fallback?: string) => {
      const value = env[name] ?? fallback;
      if (value !== undefined) return value;
      throw new UserError(
        `It needs the variable ${name}. Set it, and pass it through in Settings if it is a provider's key.`,
      );
    });
  return JSON.parse(JSON.stringify(settings), (_key, value: unknown) =>
    typeof value === 'string' ? fill(value) : value,
  ) as ServerSettings;
}

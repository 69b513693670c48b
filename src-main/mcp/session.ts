import { pathToFileURL } from 'node:url';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ListRootsRequestSchema,
  LoggingMessageNotificationSchema,
  ToolListChangedNotificationSchema,
  type CallToolResult,
  type Tool as RemoteTool,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../package.json';
import { hasCode, messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { within } from '../workspace/processes/running-command.ts';
import { withVariables, type ServerSettings } from './config.ts';
import { McpAccount } from './oauth.ts';
import { OwnedStdioTransport } from './stdio-transport.ts';

/** The first start of an `npx` server includes its download. */
const CONNECT_MS = 120_000;
const CALL_LIMITS = { timeout: 120_000, resetTimeoutOnProgress: true, maxTotalTimeout: 30 * 60_000 };
const MAX_TOOLS = 1000;
const RELISTING_MS = 5000;

/** The SDK's own schema refuses a whole list for one tool that is declared loosely. */
const toolPageSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      title: z.string().optional().catch(undefined),
      description: z.string().optional().catch(undefined),
      inputSchema: z.looseObject({ type: z.literal('object').catch('object') }).catch({ type: 'object' }),
    }),
  ),
  nextCursor: z.string().optional().catch(undefined),
});

export interface SessionEvents {
  tools(tools: RemoteTool[]): void;
  log(text: string): void;
  closed(): void;
}

export interface Session {
  call(
    name: string,
    input: unknown,
    signal: AbortSignal,
    onProgress: (text: string) => void,
  ): Promise<CallToolResult>;
  close(): Promise<void>;
}

export function needsSignIn(error: unknown): boolean {
  return error instanceof UnauthorizedError || hasCode(error, '401');
}

/** Connects, and reports the server's tools before it returns. */
export async function openSession(
  project: Project,
  settings: ServerSettings,
  events: SessionEvents,
  signal: AbortSignal,
): Promise<Session> {
  const client = new Client({ name: 'cass', version }, { capabilities: { roots: {} } });
  let listings = 0;
  const reportTools = async (): Promise<void> => {
    const listing = ++listings;
    const tools = await listTools(client);
    if (listing === listings) events.tools(tools);
  };
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: pathToFileURL(project.root).href }],
  }));
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params: { level, data } }) =>
    events.log(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}\n`),
  );
  let changed = Promise.resolve();
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    changed = reportTools().catch((error: unknown) =>
      events.log(`Could not list the tools: ${messageOf(error)}\n`),
    );
  });

  const abandon = (): void => void client.close();
  signal.addEventListener('abort', abandon);
  try {
    const transport = await transportFor(project, settings, events);
    signal.throwIfAborted();
    await client.connect(transport, { signal, timeout: CONNECT_MS });
    await reportTools();
    await changed;
  } catch (error) {
    await client.close();
    throw error;
  } finally {
    signal.removeEventListener('abort', abandon);
  }
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK has only this property
  client.onclose = () => events.closed();

  return {
    async call(name, input, callSignal, onProgress) {
      // The SDK never removes its listener, so it gets a signal that lives only for this call.
      callSignal.throwIfAborted();
      const own = new AbortController();
      const stop = (): void => own.abort(callSignal.reason);
      callSignal.addEventListener('abort', stop);
      const result = await client
        .callTool({ name, arguments: input as Record<string, unknown> }, undefined, {
          ...CALL_LIMITS,
          signal: own.signal,
          onprogress: ({ message, progress, total }) =>
            onProgress(`${message ?? `${progress} of ${total ?? '?'}`}\n`),
        })
        .finally(() => callSignal.removeEventListener('abort', stop));
      // A call may change the tools, and the model's next step should see that.
      await within(changed, RELISTING_MS, callSignal);
      callSignal.throwIfAborted();
      return result as CallToolResult;
    },
    close: () => client.close(),
  };
}

async function listTools(client: Client): Promise<RemoteTool[]> {
  const tools: RemoteTool[] = [];
  if (!client.getServerCapabilities()?.tools) return tools;
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_TOOLS && tools.length <= MAX_TOOLS; pages++) {
    const page = await client.request({ method: 'tools/list', params: { cursor } }, toolPageSchema);
    tools.push(...page.tools);
    cursor = page.nextCursor;
    if (!cursor) return tools;
  }
  throw new UserError(`It lists more than ${MAX_TOOLS} tools, or its list has no end.`);
}

async function transportFor(
  project: Project,
  given: ServerSettings,
  events: SessionEvents,
): Promise<Transport> {
  const { engine } = project;
  const env = await commandEnvironment(engine);
  const settings = withVariables(given, { ...env, workspaceFolder: project.root });
  const { url, headers, type } = settings;
  if (url === undefined) return new OwnedStdioTransport(project, settings, env, (text) => events.log(text));

  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError(`${given.url} is not an http or https URL.`);
  const account = await McpAccount.stored(engine, url);
  const options = { requestInit: { headers }, authProvider: account, fetch: account?.fetch ?? engine.fetch };
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startCass, type CassOptions, type TestCass } from './cass.ts';
import { writeFiles } from './scratch.ts';
import { startScriptedModel, type ScriptedModel } from './scripted-model.ts';

/** Cass with no model named by a flag. Each of `home` is written to `CASS_HOME`, as JSON unless it is text. */
export async function startUnconfigured(
  options: CassOptions & { home?: Record<string, unknown> } = {},
): Promise<TestCass> {
  const cass = await startCass({
    ...options,
    flags: { baseUrl: undefined, model: undefined, ...options.flags },
  });
  for (const [name, value] of Object.entries(options.home ?? {})) writeHome(cass, name, value);
  return cass;
}

export function writeHome({ home }: { home: string }, name: string, value: unknown): void {
  writeFiles(home, { [name]: typeof value === 'string' ? value : JSON.stringify(value, null, 2) });
}

export function readHome({ home }: { home: string }, name: string): unknown {
  return JSON.parse(readFileSync(join(home, name), 'utf8'));
}

/** Another model server, closed when the test ends. */
export async function startServer(): Promise<ScriptedModel> {
  const server = await startScriptedModel();
  onTestFinished(() => server.close());
  return server;
}

/** Gives the address of a server that answers with `listener`. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** The model and the key of each request that a server got. */
export function received({ requests }: ScriptedModel): unknown[][] {
  return requests.map(({ body, headers }) => [body.model, headers.authorization?.replace('Bearer ', '')]);
}

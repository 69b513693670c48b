import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface OllamaLibrary {
  url: string;
  /** The path of each request so far. */
  paths: string[];
  /** A pull stops halfway until this is called. */
  finishPulls(): void;
  close(): void;
}

/** The part of Ollama's API that lists and pulls models. `models` gives each name's capabilities. */
export async function startOllamaLibrary(models: Record<string, string[]>): Promise<OllamaLibrary> {
  const installed = new Map(Object.entries(models));
  const paths: string[] = [];
  let finishPulls = (): void => {};
  const mayFinish = new Promise<void>((resolve) => (finishPulls = resolve));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { model = '' } = JSON.parse((await text(request)) || '{}') as { model?: string };
    const send = (value: unknown): boolean => response.write(`${JSON.stringify(value)}\n`);
    paths.push(request.url ?? '');
    response.setHeader('content-type', 'application/x-ndjson');
    if (request.url === '/api/tags') {
      send({ models: [...installed.keys()].map((name) => ({ name, size: 4.7e9 })) });
    } else if (request.url === '/api/show') {
      const model_info = { 'general.architecture': 'llama', 'llama.context_length': 40_960 };
      send({ capabilities: ['completion', ...(installed.get(model) ?? [])], model_info });
    } else if (request.url !== '/api/pull') {
      response.statusCode = 404;
    } else if (model.startsWith('missing')) {
      send({ error: 'pull model manifest: file does not exist' });
    } else {
      send({ status: 'pulling 1a2b', completed: 1e9, total: 2e9 });
      await mayFinish;
      if (!response.destroyed) installed.set(model, ['tools']);
      send({ status: 'success' });
    }
    response.end();
  }

  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    paths,
    finishPulls,
    close: () => void server.close().closeAllConnections(),
  };
}

import type { ModelFacts } from '#shared/models.ts';
import type { Effort } from '#shared/options.ts';
import type { Fetcher } from '../core/http.ts';
import { ModelError } from './model.ts';
import type { Endpoint } from './presets.ts';
import { exchange, fetchJson } from './transport.ts';

/** Ollama sets memory aside for the whole window, so Cass asks for no more than this unless told to. */
const LARGEST_WINDOW = 65_536;

interface Details {
  capabilities?: string[];
  model_info?: Record<string, unknown>;
}

interface PullProgress {
  status: string;
  /** Bytes of the layer that is downloading. */
  completed?: number;
  total?: number;
}

/** The installed models that can chat. */
export async function listOllamaModels(
  endpoint: Endpoint,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<ModelFacts[]> {
  type Tags = { models?: { name: string; size?: number }[] | null };
  const { models } = await fetchJson<Tags>(endpoint, fetcher, { path: 'api/tags' }, signal);
  const listed = await Promise.all(
    (models ?? []).map(async ({ name, size }): Promise<ModelFacts[]> => {
      const request = { path: 'api/show', body: { model: name } };
      // One damaged model must not hide the rest.
      const details = await fetchJson<Details>(endpoint, fetcher, request, signal).catch((): Details => ({}));
      return details.capabilities?.includes('completion') === false
        ? []
        : [{ size, ...factsOf(name, details) }];
    }),
  );
  signal.throwIfAborted();
  return listed.flat();
}

function factsOf(id: string, { capabilities, model_info: info = {} }: Details): ModelFacts {
  const trained = info[`${String(info['general.architecture'])}.context_length`];
  const efforts: Effort[] = id.includes('gpt-oss') ? ['low', 'medium', 'high'] : ['off', 'medium'];
  const largest = /[:-]cloud$/.test(id) ? Infinity : LARGEST_WINDOW;
  return {
    id,
    contextWindow: typeof trained === 'number' ? Math.min(trained, largest) : undefined,
    tools: capabilities?.includes('tools'),
    vision: capabilities?.includes('vision'),
    efforts: capabilities?.includes('thinking') ? efforts : [],
  };
}

export async function pullOllamaModel(
  endpoint: Endpoint,
  fetcher: Fetcher,
  name: string,
  signal: AbortSignal,
  onProgress: (progress: PullProgress) => void,
): Promise<void> {
  const { linesOf } = await import('./protocols/ollama.ts');
  await exchange(endpoint, fetcher, { path: 'api/pull', body: { model: name } }, signal, async (body) => {
    let last = '';
    for await (const { status, completed, total } of linesOf<PullProgress>(body)) {
      last = status;
      onProgress({ status, completed, total });
    }
    if (last !== 'success')
      throw new ModelError(
        'passing',
        `The download of ${name} broke off. Pull it again to go on from there.`,
      );
  });
}

import type { OllamaModel, Pull } from '#shared/contract/settings.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { pullOllamaModel } from '../providers/ollama-models.ts';
import { providerIn, refOf, requireProvider } from './choice.ts';
import { endpointOf } from './keys.ts';
import { forgetListing, freshListing } from './listings.ts';
import type { Provider } from './providers.ts';
import { scopeOf } from './scope.ts';
import { announceSettings } from './watch.ts';

const PROGRESS_INTERVAL_MS = 200;

const pullsOf = perOwner((engine: Engine) => {
  const pulls = new Map<string, { progress: Pull; stop: AbortController }>();
  engine.onClose(() => pulls.forEach(({ stop }) => stop.abort()));
  return pulls;
});

export async function localModels(project: Project): Promise<OllamaModel[]> {
  const provider = await ollamaFor(project);
  const models = await freshListing(project.engine, provider);
  return models.map((model) => ({ ...model, ref: refOf({ provider, id: model.id }) }));
}

/** Resolves with false if it was cancelled. */
export async function pullModel(
  project: Project,
  given: string,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (pull: Pull) => void } = {},
): Promise<boolean> {
  const { engine } = project;
  const name = given.trim();
  if (!/^\S+$/.test(name)) throw new UserError('Name one model to pull, as in qwen3:8b.');
  const provider = await ollamaFor(project);
  const endpoint = await endpointOf(engine, provider);
  const pulls = pullsOf(engine);
  if (pulls.has(name)) throw new UserError(`${name} is already being pulled.`);

  const pull = { progress: { name, status: 'starting' }, stop: new AbortController() };
  signal?.throwIfAborted();
  signal?.addEventListener('abort', () => pull.stop.abort());
  pulls.set(name, pull);
  engine.invalidate('ollama.pulls');
  let reportedAt = 0;
  try {
    await pullOllamaModel(endpoint, engine.modelFetch, name, pull.stop.signal, (progress) => {
      const isSameStage = progress.status === pull.progress.status;
      pull.progress = { name, ...progress };
      if (isSameStage && Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = Date.now();
      engine.invalidate('ollama.pulls');
      onProgress?.(pull.progress);
    });
  } catch (error) {
    if (!pull.stop.signal.aborted) throw error;
  } finally {
    pulls.delete(name);
    forgetListing(engine, provider);
    engine.invalidate('ollama.pulls');
    engine.invalidate('ollama.list');
    announceSettings(engine);
  }
  return !pull.stop.signal.aborted;
}

export function listPulls(engine: Engine): Pull[] {
  return [...pullsOf(engine).values()].map(({ progress }) => progress);
}

export function cancelPull(engine: Engine, name: string): void {
  pullsOf(engine).get(name.trim())?.stop.abort();
}

async function ollamaFor(project: Project): Promise<Provider> {
  const scope = await scopeOf(project);
  const candidates = [providerIn(scope, scope.home), ...scope.providers];
  return candidates.find((provider) => provider?.protocol === 'ollama') ?? requireProvider(scope, 'ollama');
}

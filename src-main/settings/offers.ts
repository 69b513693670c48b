import type { Offer } from '#shared/contract/settings.ts';
import { describeKey } from '#shared/views/keys.ts';
import type { Engine } from '../core/engine.ts';
import type { Project } from '../core/project.ts';
import { endpointOf, keySourceOf, requireAccess } from './keys.ts';
import { askForModels } from './listings.ts';
import { providersWithKeys, suggestedModel } from './models.ts';
import type { Provider } from './providers.ts';
import { scopeOf } from './scope.ts';

/** What a first chat could use: keys in the environment, the Codex sign-in, and servers on this machine. */
export async function findOffers(project: Project): Promise<Offer[]> {
  const { engine } = project;
  const scope = await scopeOf(project);
  if (scope.model) return [];
  const keyed = providersWithKeys(scope);
  const attempts = await Promise.allSettled(
    scope.providers.map(async (provider) => {
      if (provider.excluded || provider.source === 'run') return [];
      if (provider.preset?.local)
        return Promise.any(addressesOf(provider).map((baseUrl) => probe(engine, { ...provider, baseUrl })));
      if (!provider.codex && !keyed.includes(provider)) return [];
      await requireAccess(engine, provider);
      const model = await suggestedModel(engine, provider);
      return model ? offerOf(provider, model, describeKey(keySourceOf(engine, provider))) : [];
    }),
  );
  return attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
}

/** Older builds of a server listen on another port. */
function addressesOf({ baseUrl, preset }: Provider): string[] {
  const others = baseUrl === preset?.baseUrl ? (preset.otherUrls ?? []) : [];
  return [baseUrl, ...others.filter((url) => new URL(url).port !== new URL(baseUrl).port)];
}

async function probe(engine: Engine, provider: Provider): Promise<Offer> {
  const models = await askForModels(engine, await endpointOf(engine, provider));
  const model = models.find(({ tools }) => tools) ?? models.find(({ tools }) => tools !== false);
  if (!model && provider.protocol !== 'ollama') throw new Error('It serves no model.');
  return offerOf(provider, model?.id ?? '', `Running at ${new URL(provider.baseUrl).host}`);
}

function offerOf({ id, name, baseUrl, preset }: Provider, model: string, found: string): Offer {
  return { id, name, baseUrl, key: '', model, found, local: preset?.local ?? false };
}

import { join } from 'node:path';
import * as z from 'zod';
import type { ModelFacts } from '#shared/models.ts';
import { EFFORTS } from '#shared/options.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import { listModels } from '../providers/discovery.ts';
import type { Endpoint } from '../providers/presets.ts';
import { writeAtomically } from '../workspace/files.ts';
import { readJsonFile } from './json-file.ts';
import { endpointOf } from './keys.ts';
import type { Provider } from './providers.ts';
import { version } from './schemas.ts';

const BRIEF_MS = 1500;
const PATIENT_MS = 15_000;
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

interface Listing {
  version: 1;
  at: number;
  models: ModelFacts[];
}

const listingsOf = perOwner((_engine: Engine) => new Map<string, Promise<ModelFacts[]>>());

/** What the server says of its models. It is asked once a run at most, and briefly. Never rejects. */
export function knownListing(engine: Engine, provider: Provider): Promise<ModelFacts[]> {
  const listings = listingsOf(engine);
  const path = cachePath(engine, provider);
  const known = listings.get(path);
  if (known) return known;

  const saved = readSaved(path);
  if (saved && Date.now() - saved.at < lifetimeOf(provider, saved)) {
    listings.set(path, Promise.resolve(saved.models));
    return Promise.resolve(saved.models);
  }
  const asked = endpointOf(engine, provider).then(
    (endpoint) =>
      askForModels(engine, endpoint, BRIEF_MS).then(
        (models) => save(engine, provider, models),
        // A local server may be started a moment later, and its window matters most.
        () => (provider.preset?.local ? giveUp() : save(engine, provider, saved?.models ?? [])),
      ),
    giveUp,
  );
  function giveUp(): ModelFacts[] {
    listings.delete(path);
    return saved?.models ?? [];
  }
  listings.set(path, asked);
  return asked;
}

/** Makes the next `knownListing` look again. */
export function forgetListing(engine: Engine, provider: Provider): void {
  listingsOf(engine).delete(cachePath(engine, provider));
}

/** Asks the server again, and rejects with the reason if it cannot say. */
export async function freshListing(
  engine: Engine,
  provider: Provider,
  typedKey?: string,
): Promise<ModelFacts[]> {
  const models = await askForModels(engine, await endpointOf(engine, provider, typedKey), PATIENT_MS);
  listingsOf(engine).set(cachePath(engine, provider), Promise.resolve(models));
  return save(engine, provider, models);
}

export async function askForModels(
  engine: Engine,
  endpoint: Endpoint,
  timeoutMs = BRIEF_MS,
): Promise<ModelFacts[]> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return await listModels(endpoint, engine.fetch, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new UserError(
      `${endpoint.name} did not list its models in time. Check the address, and try again.`,
    );
  }
}

/** A local server gets another window or model whenever its owner restarts it. */
function lifetimeOf({ preset, baseUrl }: Provider, { models }: Listing): number {
  if (preset?.local) return 0;
  return models.length === 0 || /^(localhost|127\.|\[::1\])/.test(new URL(baseUrl).host) ? 5 * MINUTE : DAY;
}

function cachePath(engine: Engine, { protocol, baseUrl }: Provider): string {
  return join(engine.home, 'cache', `models-${hashOf(`${protocol} ${baseUrl}`).slice(0, 16)}.json`);
}

/** A cache that cannot be written only costs another request. */
function save(engine: Engine, provider: Provider, models: ModelFacts[]): ModelFacts[] {
  const listing: Listing = { version: 1, at: Date.now(), models };
  const written = writeAtomically(cachePath(engine, provider), Buffer.from(JSON.stringify(listing))).catch(
    () => {},
  );
  void written.then(engine.onClose(() => written));
  return models;
}

function readSaved(path: string): Listing | undefined {
  try {
    return readJsonFile(path, listingSchema);
  } catch {
    return undefined;
  }
}

function listingSchema(): z.ZodType<Listing> {
  const facts = z.looseObject({
    id: z.string(),
    contextWindow: z.number().optional(),
    efforts: z.array(z.enum(EFFORTS)).optional(),
  });
  return z.object({ version: version(), at: z.number(), models: z.array(facts) });
}

import { join } from 'node:path';
import * as z from 'zod';
import type { ModelFacts } from '#shared/models.ts';
import { EFFORTS } from '#shared/options.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import { listModels } from '../providers/discovery.ts';
import { ModelError } from '../providers/model.ts';
import type { Endpoint } from '../providers/presets.ts';
import { writeAtomically } from '../workspace/files.ts';
import { readJsonFile } from './json-file.ts';
import { endpointOf } from './keys.ts';
import type { Provider } from './providers.ts';
import { version } from './schemas.ts';

const BRIEF_MS = 1500;
const PATIENT_MS = 15_000;
const RETRY_MS = 10_000;
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

interface Listing {
  version: 1;
  at: number;
  models: ModelFacts[];
}

interface Known {
  models: Promise<ModelFacts[]>;
  expires: number;
}

const listingsOf = perOwner((_engine: Engine) => new Map<string, Known>());

/** What the server says of its models. It is asked briefly, and once it has answered, not again. Never rejects. */
export function knownListing(engine: Engine, provider: Provider): Promise<ModelFacts[]> {
  const listings = listingsOf(engine);
  const path = cachePath(engine, provider);
  const held = listings.get(path);
  if (held && Date.now() < held.expires) return held.models;

  const saved = readSaved(path);
  const fallback = saved?.models ?? [];
  const known: Known = { models: Promise.resolve(fallback), expires: Infinity };
  listings.set(path, known);
  if (saved && Date.now() - saved.at < lifetimeOf(provider, saved)) return known.models;

  // The server may be started, or its key set, a moment from now.
  const askAgainSoon = (): ModelFacts[] => {
    known.expires = Date.now() + RETRY_MS;
    return fallback;
  };
  const ask = (endpoint: Endpoint): Promise<ModelFacts[]> =>
    askForModels(engine, endpoint).then(
      (models) => save(engine, provider, models),
      (error: unknown) => {
        const mayPass = error instanceof ModelError && ['passing', 'auth'].includes(error.failure);
        return mayPass || provider.preset?.local ? askAgainSoon() : save(engine, provider, fallback);
      },
    );
  const asked = endpointOf(engine, provider).then(ask, askAgainSoon);
  // A hosted provider's list changes little, so the old one serves until the new one is here.
  const isHosted = provider.preset && !provider.preset.local;
  if (isHosted && fallback.length > 0) void asked.then(() => (known.models = asked));
  else known.models = asked;
  return known.models;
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
  listingsOf(engine).set(cachePath(engine, provider), { models: Promise.resolve(models), expires: Infinity });
  return save(engine, provider, models);
}

export async function askForModels(
  engine: Engine,
  endpoint: Endpoint,
  timeoutMs = BRIEF_MS,
): Promise<ModelFacts[]> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return await listModels(endpoint, engine.modelFetch, signal);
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

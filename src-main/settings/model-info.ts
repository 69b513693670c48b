import type { ModelFacts, ModelInfo } from '#shared/models.ts';
import { EFFORTS, type Effort } from '#shared/options.ts';
import type { Engine } from '../core/engine.ts';
import { refOf, type Choice } from './choice.ts';
import { filesOf } from './home-files.ts';
import { knownListing } from './listings.ts';
import type { ModelEntry } from './schemas.ts';

const DEFAULT_WINDOW = 128_000;

export function modelEntryOf(engine: Engine, { provider, id }: Choice): ModelEntry | undefined {
  const named = filesOf(engine).models.value.models.filter((model) => model.id === id);
  // An address from a flag or a variable has no entries of its own.
  return (
    named.find((model) => model.provider === provider.id) ??
    (provider.source === 'run' ? named[0] : undefined)
  );
}

/** Each fact comes from `models.json`, else the server's list, else the bundled catalogue. */
export async function describeModel(
  engine: Engine,
  choice: Choice,
  contextWindow?: number,
): Promise<ModelInfo> {
  const { provider, id } = choice;
  const entry = modelEntryOf(engine, choice);
  const [listing, catalogued] = await Promise.all([
    knownListing(engine, provider),
    import('../providers/catalogue.ts').then(({ lookUpModel }) => lookUpModel(provider.preset?.id, id)),
  ]);
  const listed =
    listing.find((model) => model.id === id) ?? listing.find((model) => model.id === `${id}:latest`);
  const fact = <Name extends keyof ModelFacts>(name: Name): ModelFacts[Name] | undefined =>
    listed?.[name] ?? catalogued?.[name];
  const ref = refOf(choice);
  return {
    ref,
    provider: provider.id,
    id,
    name: entry?.display_name || (fact('name') ?? id),
    contextWindow: contextWindow ?? entry?.context_length ?? fact('contextWindow') ?? DEFAULT_WINDOW,
    maxOutput: entry?.max_output_tokens ?? fact('maxOutput'),
    vision: fact('vision'),
    tools: entry?.supports_tools ?? fact('tools') ?? true,
    streaming: entry?.supports_streaming ?? fact('streaming') ?? true,
    efforts: effortsOf(entry) ?? fact('efforts') ?? [],
    fast: provider.codex || (entry?.fast_mode?.supported ?? fact('fast') ?? false),
    price: filesOf(engine).settings.value.prices?.[ref],
  };
}

function effortsOf(entry: ModelEntry | undefined): Effort[] | undefined {
  if (!entry?.reasoning) return undefined;
  const { supported = true, required = false } = entry.reasoning;
  return supported ? EFFORTS.filter((effort) => !required || effort !== 'off') : [];
}

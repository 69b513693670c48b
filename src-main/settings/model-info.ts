import type { ModelFacts, ModelInfo } from '#shared/models.ts';
import { EFFORTS, type Effort } from '#shared/options.ts';
import type { Engine } from '../core/engine.ts';
import { lookUpModel } from '../providers/catalogue.ts';
import { findById, priceKeyOf, refOf, type Choice } from './choice.ts';
import { filesOf } from './home-files.ts';
import { knownListing } from './listings.ts';
import type { ModelEntry } from './schemas.ts';

const DEFAULT_WINDOW = 128_000;
/** Ollama sets memory aside for the whole window, so a model of unknown size gets a modest one. */
const DEFAULT_OLLAMA_WINDOW = 32_768;

export function modelEntryOf(engine: Engine, { provider, id }: Choice): ModelEntry | undefined {
  const { models } = filesOf(engine).models.value;
  const own = models.filter((model) => model.provider.toLowerCase() === provider.id.toLowerCase());
  // An address from a flag or a variable has no entries of its own.
  return findById(own, id) ?? (provider.source === 'run' ? findById(models, id) : undefined);
}

/** Each fact comes from `models.json`, else the server's list, else the bundled catalogue. */
export async function describeModel(
  engine: Engine,
  choice: Choice,
  contextWindow?: number,
): Promise<ModelInfo> {
  const { provider, id } = choice;
  const entry = modelEntryOf(engine, choice);
  const { preset, protocol, codex } = provider;
  // A local model's window is whatever its server was given, not what its maker offers.
  const lookUp = preset?.local ? undefined : lookUpModel(preset?.id, id);
  const [listing, catalogued] = await Promise.all([knownListing(engine, provider), lookUp]);
  const listed = findListed(listing, id);
  const fact = <Name extends keyof ModelFacts>(name: Name): ModelFacts[Name] | undefined =>
    listed?.[name] ?? catalogued?.[name];
  const defaultWindow = protocol === 'ollama' ? DEFAULT_OLLAMA_WINDOW : DEFAULT_WINDOW;
  return {
    ref: refOf(choice),
    provider: provider.id,
    id,
    name: entry?.display_name || (fact('name') ?? id),
    contextWindow: contextWindow ?? entry?.context_length ?? fact('contextWindow') ?? defaultWindow,
    maxOutput: entry?.max_output_tokens ?? fact('maxOutput'),
    vision: fact('vision'),
    tools: entry?.supports_tools ?? fact('tools') ?? true,
    streaming: entry?.supports_streaming ?? true,
    // An entry that says nothing of reasoning has it, as in Cassady, unless the server knows better.
    efforts: effortsOf(entry) ?? fact('efforts') ?? (entry ? [...EFFORTS] : []),
    fast: codex || (entry?.fast_mode?.supported ?? fact('fast') ?? preset?.fast ?? false),
    price: filesOf(engine).settings.value.prices?.[priceKeyOf(choice)],
  };
}

/** Ollama lists a name without a tag as `NAME:latest`. */
export function findListed(listing: ModelFacts[], id: string): ModelFacts | undefined {
  return listing.find((model) => model.id === id) ?? listing.find((model) => model.id === `${id}:latest`);
}

function effortsOf(entry: ModelEntry | undefined): Effort[] | undefined {
  if (!entry?.reasoning) return undefined;
  const { supported = true, required = false } = entry.reasoning;
  return supported ? EFFORTS.filter((effort) => !required || effort !== 'off') : [];
}

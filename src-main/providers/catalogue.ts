import type { ModelFacts, ModelInfo } from '#shared/models.ts';
import { EFFORTS } from '#shared/options.ts';
import { presetOf, quirksOf, type Endpoint, type Protocol } from './presets.ts';

const DEFAULT_WINDOW = 128_000;
/** Ollama sets memory aside for the whole window, so a model of unknown size gets a modest one. */
const DEFAULT_OLLAMA_WINDOW = 32_768;

/** `efforts` holds the first letter of each. `protocol` is there when it is not the provider's own. */
export type CatalogueRow = [
  id: string,
  name: string,
  contextWindow: number,
  maxOutput: number,
  vision: boolean,
  efforts: string,
  protocol?: Protocol,
];

async function catalogue(): Promise<Record<string, CatalogueRow[] | undefined>> {
  return (await import('./catalogue.json')).default.providers as unknown as Record<string, CatalogueRow[]>;
}

function factsOf([id, name, contextWindow, maxOutput, vision, letters]: CatalogueRow): ModelFacts {
  const efforts = EFFORTS.filter((effort) => letters.includes(effort.charAt(0)));
  return { id, name, contextWindow, maxOutput, vision, tools: true, efforts };
}

/** The bundled models of a preset, for when its own list is out of reach. The default comes first. */
export async function catalogueOf(preset: string): Promise<ModelFacts[]> {
  const rows = (await catalogue())[preset] ?? [];
  return defaultFirst(rows.map(factsOf), presetOf({ id: preset })?.defaultModel);
}

export function defaultFirst(models: ModelFacts[], preferred: string | undefined): ModelFacts[] {
  return models.toSorted((a, b) => Number(b.id === preferred) - Number(a.id === preferred));
}

/** Behind another server, a known model keeps its window and its sight, but may take other settings. */
export async function lookUpModel(preset: string | undefined, id: string): Promise<ModelFacts | undefined> {
  const providers = await catalogue();
  const own = providers[preset ?? '']?.find((row) => row[0] === id);
  if (own) return factsOf(own);
  const elsewhere = Object.values(providers)
    .flat()
    .find((row) => row?.[0] === id);
  return elsewhere && { id, contextWindow: elsewhere[2], vision: elsewhere[4] };
}

/** What the server `listed` beats the catalogue, and defaults fill in what neither says. */
export async function describeModel(endpoint: Endpoint, id: string, listed?: ModelFacts): Promise<ModelInfo> {
  const preset = presetOf(endpoint);
  const isOllama = endpoint.protocol === 'ollama';
  const known = preset?.local || isOllama ? undefined : await lookUpModel(preset?.id, id);
  return {
    ref: `${endpoint.id}:${id}`,
    provider: endpoint.id,
    id,
    name: listed?.name ?? known?.name ?? id,
    contextWindow:
      listed?.contextWindow ?? known?.contextWindow ?? (isOllama ? DEFAULT_OLLAMA_WINDOW : DEFAULT_WINDOW),
    maxOutput: listed?.maxOutput ?? known?.maxOutput,
    vision: listed?.vision ?? known?.vision,
    tools: listed?.tools ?? true,
    streaming: true,
    efforts: listed?.efforts ?? known?.efforts ?? [],
    fast: listed?.fast ?? preset?.fast ?? false,
  };
}

export async function protocolOf(endpoint: Endpoint, model: string): Promise<Protocol> {
  if (!quirksOf(endpoint).protocolByModel) return endpoint.protocol;
  const row = (await catalogue())[presetOf(endpoint)?.id ?? '']?.find(([id]) => id === model);
  if (row) return row[6] ?? endpoint.protocol;
  if (model.startsWith('claude')) return 'anthropic';
  return /^(?:gpt-\d|grok)/.test(model) ? 'responses' : endpoint.protocol;
}

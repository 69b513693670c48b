import type { ModelFacts } from '#shared/models.ts';
import { EFFORTS } from '#shared/options.ts';
import { presetOf, quirksOf, type Endpoint, type Protocol } from './presets.ts';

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

export async function protocolOf(endpoint: Endpoint, model: string): Promise<Protocol> {
  if (!quirksOf(endpoint).protocolByModel) return endpoint.protocol;
  const row = (await catalogue())[presetOf(endpoint)?.id ?? '']?.find(([id]) => id === model);
  if (row) return row[6] ?? endpoint.protocol;
  if (model.startsWith('claude')) return 'anthropic';
  return /^(?:gpt-\d|grok)/.test(model) ? 'responses' : endpoint.protocol;
}

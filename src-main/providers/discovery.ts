import type { ModelInfo as AnthropicModel } from '@anthropic-ai/sdk/resources/models';
import type { ModelFacts } from '#shared/models.ts';
import { EFFORTS, type Effort } from '#shared/options.ts';
import type { Fetcher } from '../core/http.ts';
import { defaultFirst } from './catalogue.ts';
import { ModelError } from './model.ts';
import { listOllamaModels } from './ollama-models.ts';
import { presetOf, type Endpoint } from './presets.ts';
import { fetchJson, type HttpRequest } from './transport.ts';

type Get = <Body>(path: string, more?: Partial<HttpRequest>) => Promise<Body>;

const MOST_PAGES = 20;
const NOT_FOR_CHAT =
  /embed|rerank|moderation|whisper|transcribe|\btts\b|dall-e|\bsora\b|gpt-image|imagen|-realtime|-audio|davinci|babbage/i;
/** Codex hides the models that are newer than the client says it is. */
const CODEX_CLIENT = '0.177.4';

/** An entry of `GET /models`, with the fields that providers add. */
interface Listed {
  id?: unknown;
  name?: string;
  display_name?: string;
  type?: string;
  owned_by?: string;
  context_length?: number | null;
  context_window?: number;
  context_size?: number;
  max_context_length?: number;
  max_model_len?: number;
  max_completion_tokens?: number;
  max_output_tokens?: number;
  top_provider?: { max_completion_tokens?: number | null };
  supports_tools?: boolean;
  supports_image_input?: boolean;
  supported_parameters?: string[];
  architecture?: { input_modalities?: string[] };
  capabilities?: { function_calling?: boolean; vision?: boolean; completion_chat?: boolean };
  reasoning?: { mandatory?: boolean; supported_efforts?: string[] | null };
}

/** The models that can chat, with what the server says of each. Rejects with a `ModelError`. */
export async function listModels(
  endpoint: Endpoint,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<ModelFacts[]> {
  if (endpoint.protocol === 'ollama') return listOllamaModels(endpoint, fetcher, signal);
  const get: Get = (path, more) => fetchJson(endpoint, fetcher, { path, ...more }, signal);
  const models = await listFrom(endpoint, get);
  signal.throwIfAborted();
  const forChat = models.filter(({ id }) => !NOT_FOR_CHAT.test(id));
  return defaultFirst(forChat, presetOf(endpoint)?.defaultModel);
}

async function listFrom(endpoint: Endpoint, get: Get): Promise<ModelFacts[]> {
  if (endpoint.codexHome) return listCodex(get);
  if (endpoint.protocol === 'anthropic') return listAnthropic(get);
  const preset = presetOf(endpoint);
  if (preset?.id === 'google' && /\/openai\/*$/.test(endpoint.baseUrl)) return listGemini(get);
  // OpenRouter lists its models to anyone, so the key is tried by itself.
  if (preset?.id === 'openrouter') await get('key').catch(unlessBadKey);

  const body = await get<Listed[] | { data?: Listed[] | null } | null>('models');
  const entries = Array.isArray(body) ? body : body?.data === null ? [] : body?.data;
  if (!Array.isArray(entries))
    throw new ModelError(
      'refused',
      `${endpoint.name} sent no list of models. Check its base URL, or type an id.`,
    );

  const models = entries.filter(canChat).map(factsOf);
  if (preset?.id === 'lm-studio') return (await listLmStudio(get).catch(unlessBadKey)) ?? models;
  if (entries[0]?.owned_by === 'llamacpp') return Promise.all(models.map((model) => withProps(model, get)));
  // OpenCode serves Gemini only in Google's own protocol, which Cass does not speak.
  return preset?.quirks?.protocolByModel ? models.filter(({ id }) => !id.startsWith('gemini')) : models;
}

/** For requests that only add to the list, and that older servers lack. */
function unlessBadKey(error: unknown): undefined {
  if (error instanceof ModelError && error.failure === 'auth') throw error;
  return undefined;
}

function canChat({ id, type = '', capabilities }: Listed): boolean {
  const otherKind = /embed|image|audio|video|rerank|moderation|transcri/.test(type);
  return typeof id === 'string' && !otherKind && capabilities?.completion_chat !== false;
}

function factsOf(model: Listed): ModelFacts {
  const { capabilities, supported_parameters: parameters, reasoning } = model;
  const window =
    model.context_length ?? model.context_window ?? model.max_context_length ?? model.max_model_len;
  const output = model.top_provider?.max_completion_tokens ?? model.max_completion_tokens;
  const levels = parameters?.includes('reasoning') ? (reasoning?.supported_efforts ?? EFFORTS) : [];
  return {
    id: String(model.id),
    name: model.display_name ?? model.name,
    contextWindow: (window ?? model.context_size) || undefined,
    maxOutput: (output ?? model.max_output_tokens) || undefined,
    tools: capabilities?.function_calling ?? model.supports_tools ?? parameters?.includes('tools'),
    vision:
      capabilities?.vision ??
      model.supports_image_input ??
      model.architecture?.input_modalities?.includes('image'),
    efforts: parameters && effortsAmong(levels, levels.length > 0 && !reasoning?.mandatory),
  };
}

function effortsAmong(levels: readonly string[], canTurnOff: boolean): Effort[] {
  return EFFORTS.filter((effort) => (effort === 'off' ? canTurnOff : levels.includes(effort)));
}

async function listAnthropic(get: Get): Promise<ModelFacts[]> {
  const models: AnthropicModel[] = [];
  for (let page = 0, after = ''; page < MOST_PAGES; page++) {
    const body = await get<{ data?: AnthropicModel[]; has_more?: boolean }>(`models?limit=1000${after}`);
    models.push(...(body.data ?? []));
    if (!body.has_more) break;
    after = `&after_id=${encodeURIComponent(models.at(-1)?.id ?? '')}`;
  }
  return models.map(({ id, display_name, max_input_tokens, max_tokens, capabilities }) => {
    const thinking = capabilities?.thinking;
    const canTurnOff = thinking?.types?.disabled?.supported !== false;
    return {
      id,
      name: display_name,
      contextWindow: max_input_tokens || undefined,
      maxOutput: max_tokens || undefined,
      vision: capabilities?.image_input?.supported,
      efforts: thinking && (thinking.supported ? effortsAmong(EFFORTS, canTurnOff) : []),
    };
  });
}

/** Only Google's own list has the limits. */
async function listGemini(get: Get): Promise<ModelFacts[]> {
  interface GeminiModel {
    name: string;
    displayName?: string;
    inputTokenLimit?: number;
    outputTokenLimit?: number;
    thinking?: boolean;
    supportedGenerationMethods?: string[];
  }
  const path = '../models?pageSize=1000';
  const { models = [] } = await get<{ models?: GeminiModel[] }>(path, { keyHeader: 'x-goog-api-key' });
  return models
    .filter((model) => model.supportedGenerationMethods?.includes('generateContent'))
    .map((model) => ({
      id: model.name.replace(/^models\//, ''),
      name: model.displayName,
      contextWindow: model.inputTokenLimit,
      maxOutput: model.outputTokenLimit,
      efforts: model.thinking ? effortsAmong(EFFORTS, model.name.includes('2.5-flash')) : [],
    }));
}

async function listCodex(get: Get): Promise<ModelFacts[]> {
  interface CodexModel {
    slug: string;
    display_name?: string;
    visibility?: string;
    context_window?: number;
    supported_reasoning_levels?: { effort: string }[];
  }
  const { models = [] } = await get<{ models?: CodexModel[] }>(`models?client_version=${CODEX_CLIENT}`);
  return models
    .filter(({ visibility = 'list' }) => visibility === 'list')
    .map((model) => {
      const levels = model.supported_reasoning_levels?.map(({ effort }) => effort);
      const efforts = levels && effortsAmong(levels, levels.includes('none'));
      return { id: model.slug, name: model.display_name, contextWindow: model.context_window, efforts };
    });
}

async function listLmStudio(get: Get): Promise<ModelFacts[]> {
  interface StudioModel {
    key: string;
    type: string;
    display_name?: string;
    size_bytes?: number;
    loaded_instances?: { config?: { context_length?: number } }[];
    capabilities?: { vision?: boolean };
  }
  const { models } = await get<{ models: StudioModel[] }>('../api/v1/models');
  return models
    .filter(({ type }) => type !== 'embedding')
    .map((model) => ({
      id: model.key,
      name: model.display_name,
      size: model.size_bytes,
      contextWindow: model.loaded_instances?.[0]?.config?.context_length,
      vision: model.capabilities?.vision,
    }));
}

/** llama.cpp's window is the one that it was started with. Asking about a model must not load it. */
async function withProps(model: ModelFacts, get: Get): Promise<ModelFacts> {
  interface Props {
    default_generation_settings?: { n_ctx?: number };
    modalities?: { vision?: boolean };
  }
  const props = await get<Props>(`../props?model=${encodeURIComponent(model.id)}&autoload=false`).catch(
    unlessBadKey,
  );
  const contextWindow = props?.default_generation_settings?.n_ctx || undefined;
  return { ...model, contextWindow, vision: props?.modalities?.vision };
}

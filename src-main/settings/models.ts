import { join } from 'node:path';
import type { ModelInfo } from '#shared/models.ts';
import { hasKey } from '#shared/views/keys.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { catalogueOf } from '../providers/catalogue.ts';
import { codexHome } from '../providers/codex.ts';
import { connectModel } from '../providers/connect.ts';
import type { Model } from '../providers/model.ts';
import { choiceFor, providerIn, requireProvider, type Choice, type ModelName, type Scope } from './choice.ts';
import { requireSoundFiles } from './home-files.ts';
import { readTextFile } from './json-file.ts';
import { endpointOf, keySourceOf } from './keys.ts';
import { knownListing } from './listings.ts';
import { describeModel, modelEntryOf } from './model-info.ts';
import type { Provider } from './providers.ts';
import { scopeOf } from './scope.ts';

/** As much of a chat as decides its model. */
export interface ModelUser {
  project: Project;
  options: { model?: string };
}

/** A connection remembers what its server refused, so it is kept for as long as its settings stay the same. */
const connectionsOf = perOwner((_engine: Engine) => new Map<string, { settings: string; model: Model }>());

/** `ref` is a model's name or `provider:model`. Without it, this is the default model. */
export async function resolveModel(project: Project, ref?: string): Promise<Model> {
  const { engine } = project;
  requireSoundFiles(engine);
  return connectChoice(engine, await choose(await scopeOf(project), ref), engine.flags.contextWindow);
}

export async function resolveVisionModel(project: Project): Promise<Model | undefined> {
  const scope = await scopeOf(project);
  return scope.vision && connectChoice(project.engine, await chooseNamed(scope, scope.vision));
}

/** Null until a model is set up. It needs no key. */
export async function currentModel({ project, options }: ModelUser): Promise<ModelInfo | null> {
  const { engine } = project;
  try {
    return await describeModel(
      engine,
      await choose(await scopeOf(project), options.model),
      engine.flags.contextWindow,
    );
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

export async function choose(scope: Scope, ref?: string): Promise<Choice> {
  const choice =
    ref === undefined
      ? await defaultChoice(scope)
      : await chooseNamed(scope, { name: ref, from: 'the chat' });
  if (choice) return choice;
  throw new UserError(
    'No model is set up yet. Add one with /login or `cass setup`, or pass --base-url and --model.',
  );
}

export async function defaultChoice(scope: Scope): Promise<Choice | undefined> {
  if (scope.model) return chooseNamed(scope, scope.model);
  // The window offers what it finds and lets the user choose. A script cannot, so one key is enough for it.
  const keyed = scope.engine.interactive ? [] : providersWithKeys(scope);
  const provider = providerIn(scope, scope.home) ?? (keyed.length === 1 ? keyed[0] : undefined);
  const id = provider && (await suggestedModel(scope.engine, provider));
  return provider && id ? { provider, id } : undefined;
}

export async function suggestedModel(engine: Engine, provider: Provider): Promise<string | undefined> {
  const own =
    provider.defaultModel ?? provider.models[0] ?? (provider.codex ? await codexModel(engine) : undefined);
  if (own) return own;
  const [best] = provider.preset ? await catalogueOf(provider.preset.id) : [];
  return best?.id ?? (await knownListing(engine, provider)).find(({ tools }) => tools !== false)?.id;
}

export function providersWithKeys({ engine, providers }: Scope): Provider[] {
  return providers.filter((provider) => hasKey(keySourceOf(engine, provider)));
}

/** The model that the user chose in the Codex app. It is only a suggestion, so a file that cannot be read gives none. */
async function codexModel(engine: Engine): Promise<string | undefined> {
  const { parse } = await import('smol-toml');
  try {
    const { model, model_provider } = parse(readTextFile(join(codexHome(engine.env), 'config.toml')) ?? '');
    return typeof model === 'string' && (model_provider ?? 'openai') === 'openai' ? model : undefined;
  } catch {
    return undefined;
  }
}

async function chooseNamed(scope: Scope, model: ModelName): Promise<Choice> {
  const choice = choiceFor(scope, model);
  if (choice) return choice;

  const id = model.name.trim();
  // Cassady's files name no provider for its default one.
  if (id.startsWith('accounts/fireworks/')) return { provider: requireProvider(scope, 'fireworks'), id };
  const keyed = providersWithKeys(scope);
  for (const provider of keyed) {
    const catalogue = provider.preset ? await catalogueOf(provider.preset.id) : [];
    if (keyed.length === 1 || catalogue.some((facts) => facts.id === id)) return { provider, id };
  }
  throw new UserError(
    `Cass cannot tell whose model "${id}" is. Write it as provider:model, as in ollama:${id}, or pass --base-url.`,
  );
}

async function connectChoice(engine: Engine, choice: Choice, contextWindow?: number): Promise<Model> {
  const endpoint = await endpointOf(engine, choice.provider);
  if (modelEntryOf(engine, choice)?.reasoning?.request_format === 'reasoning_object')
    endpoint.quirks = { effort: 'reasoning_object' };
  const info = await describeModel(engine, choice, contextWindow);

  const connections = connectionsOf(engine);
  const settings = JSON.stringify([endpoint, info]);
  const known = connections.get(info.ref);
  if (known?.settings === settings) return known.model;
  const model = connectModel(endpoint, info, engine.modelFetch);
  connections.set(info.ref, { settings, model });
  return model;
}

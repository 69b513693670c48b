import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { loginEnvironment } from '../workspace/processes/environment.ts';
import { choiceFor, providerIn, splitRef, type ModelName, type Scope } from './choice.ts';
import { filesOf } from './home-files.ts';
import { projectEnvOf, type Variables } from './project-env.ts';
import { noteProviderIds } from './provider-history.ts';
import {
  checkedUrl,
  ENDPOINT,
  knownProviders,
  movedTo,
  providerAt,
  variableIn,
  type Provider,
} from './providers.ts';

/** `--api-key-env` stays with the provider that it was first used for, whatever becomes the default later. */
const keyFlagOf = perOwner((_engine: Engine): { provider?: Provider } => ({}));

/** Lays the sources over each other, the weakest first. */
export async function scopeOf(project: Project): Promise<Scope> {
  const { engine } = project;
  // A login shell may set an address beside a key, and the key must not be seen without it.
  await loginEnvironment(engine);
  const providers = knownProviders(engine);
  const scope: Scope = { engine, providers, pastIds: noteProviderIds(engine, providers) };
  applyFiles(scope);
  applyLegacyKeys(scope);
  applyProjectEnv(scope, await projectEnvOf(project));
  applyEnvironment(scope);
  applyAddressFlags(scope);
  applyKeyFlag(scope);
  return scope;
}

function applyFiles(scope: Scope): void {
  const { config, settings } = filesOf(scope.engine);
  const { default_provider, default_model, provider, model } = config.value;
  const chosen = default_provider ?? providerIn(scope, provider)?.id;
  const listed = scope.providers.filter(({ source }) => source === 'file');
  const fallback = chosen ? providerIn(scope, chosen) : listed.find(({ defaultModel }) => defaultModel);
  const name = default_model ?? model;
  scope.home = chosen ?? (listed.length === 1 ? listed[0]?.id : undefined);
  if (name) scope.model = { name, provider: chosen, from: 'config.json' };
  else if (fallback?.defaultModel)
    scope.model = { name: fallback.defaultModel, provider: fallback.id, from: 'providers.json' };
  if (settings.value.visionModel)
    scope.vision = { name: settings.value.visionModel as string, from: 'settings.json' };
}

/** The old keys describe the old provider, and say nothing of one that was chosen since. */
function applyLegacyKeys(scope: Scope): void {
  const { config } = filesOf(scope.engine);
  const { default_provider, base_url, api_key_env } = config.value;
  if (default_provider || !(base_url || api_key_env)) return;
  const provider = base_url
    ? providerAt(scope.providers, checkedUrl(base_url, config.path))
    : providerIn(scope, scope.home ?? 'fireworks');
  if (!provider) return;
  scope.home = put(
    scope,
    api_key_env ? withKeyVariable(scope, provider, api_key_env, 'api_key_env') : provider,
  );
  if (scope.model) scope.model.provider = scope.home;
}

function applyProjectEnv(scope: Scope, variables: Variables): void {
  const { MODEL_NAME, VISION_MODEL, OPENAI_BASE_URL, OPENAI_API_KEY } = variables;
  if (!MODEL_NAME) return;
  const keyFor = (provider: Provider): Provider['projectKey'] => {
    // Beside an address, OPENAI_API_KEY is that address's key, not OpenAI's.
    const variable = provider.keyVariables.find(
      (name) => variables[name] && !(OPENAI_BASE_URL && name === 'OPENAI_API_KEY'),
    );
    return variable ? { variable, value: variables[variable] ?? '' } : undefined;
  };
  scope.providers = scope.providers.map((provider) => ({ ...provider, projectKey: keyFor(provider) }));

  let address: string | undefined;
  if (OPENAI_BASE_URL) {
    const provider = providerAt(scope.providers, checkedUrl(OPENAI_BASE_URL, 'OPENAI_BASE_URL in .env'));
    const projectKey = OPENAI_API_KEY
      ? { variable: 'OPENAI_API_KEY', value: OPENAI_API_KEY }
      : provider.projectKey;
    scope.home = address = put(scope, { ...provider, projectKey });
  } else if (OPENAI_API_KEY) scope.home = 'openai';
  scope.model = { name: MODEL_NAME, provider: address, from: 'MODEL_NAME in .env' };
  if (VISION_MODEL) scope.vision = { name: VISION_MODEL, from: 'VISION_MODEL in .env' };
}

function applyEnvironment(scope: Scope): void {
  const read = (name: string): string | undefined => scope.engine.env[name]?.trim() || undefined;
  const nameIn = (from: string): ModelName | undefined => {
    const name = read(from);
    return name ? { name, from } : undefined;
  };
  const address = read('OPENAI_BASE_URL');
  if (address) {
    const url = checkedUrl(address, 'OPENAI_BASE_URL');
    const provider = providerAt(scope.providers, url);
    const openai = providerIn(scope, 'openai');
    // The user paired these two variables, so the key follows the address and goes nowhere else.
    for (const paired of openai ? [movedTo(openai, url), provider] : [provider])
      scope.home = put(scope, {
        ...paired,
        keyVariables: [...new Set(['OPENAI_API_KEY', ...paired.keyVariables])],
      });
    if (scope.model?.from.endsWith('.env')) scope.model.provider = scope.home;
    else scope.model = modelLastChosenAt(scope, provider) ?? scope.model;
  }
  const named = nameIn('MODEL_NAME');
  scope.model =
    nameIn('CASS_MODEL') ?? (named && address ? { ...named, provider: scope.home } : named) ?? scope.model;
  scope.vision = nameIn('VISION_MODEL') ?? scope.vision;
}

function applyAddressFlags(scope: Scope): void {
  const { model, baseUrl } = scope.engine.flags;
  if (model !== undefined) scope.model = { name: model, from: '--model' };
  if (baseUrl === undefined) return;

  const url = checkedUrl(baseUrl, '--base-url');
  const ref =
    scope.model && !scope.model.provider
      ? splitRef(scope, scope.model.name.replace(`${ENDPOINT}:`, ''))
      : undefined;
  const provider = ref?.provider ? movedTo(ref.provider, url) : providerAt(scope.providers, url);
  scope.home = put(scope, provider);
  scope.homeTakesAll = true;
  if (scope.model) scope.model = { ...scope.model, name: ref?.id ?? scope.model.name, provider: provider.id };
  if (!scope.model || scope.model.from.endsWith('.json'))
    scope.model = modelLastChosenAt(scope, provider) ?? scope.model;
}

function applyKeyFlag(scope: Scope): void {
  const { apiKeyEnv } = scope.engine.flags;
  if (apiKeyEnv === undefined) return;
  const flag = keyFlagOf(scope.engine);
  flag.provider ??= (scope.model && choiceFor(scope, scope.model)?.provider) ?? providerIn(scope, scope.home);
  const provider = providerIn(scope, flag.provider?.id);
  if (provider && provider.baseUrl === flag.provider?.baseUrl)
    put(scope, withKeyVariable(scope, provider, apiKeyEnv, '--api-key-env'));
}

function modelLastChosenAt(scope: Scope, { id, baseUrl }: Provider): ModelName | undefined {
  const name = filesOf(scope.engine).settings.value.endpointModels?.[baseUrl];
  return name ? { name, provider: id, from: 'settings.json' } : undefined;
}

function withKeyVariable({ engine }: Scope, provider: Provider, given: string, from: string): Provider {
  const name = variableIn(given) ?? given;
  // A shell turns `$NAME` into the key, which no message may repeat.
  if (!(name in engine.env) && !/^[A-Z_][A-Z\d_]*$/.test(name))
    throw new UserError(
      `${from} names no variable that is set. Give the variable's name without a $, as in WORK_API_KEY, not the key itself.`,
    );
  return { ...provider, keyVariables: [name], projectKey: undefined, literalKey: undefined, needsKey: true };
}

/** Adds the provider in place of any with its id, and gives that id. */
function put(scope: Scope, provider: Provider): string {
  scope.providers = [provider, ...scope.providers.filter(({ id }) => id !== provider.id)];
  return provider.id;
}

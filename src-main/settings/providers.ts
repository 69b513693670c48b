import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { presetOf, PRESETS, type Preset, type Protocol } from '../providers/presets.ts';
import { filesOf } from './home-files.ts';
import type { ProviderEntry } from './schemas.ts';

const CODEX = 'chatgpt-codex';
/** The id of an address that only a flag, a variable or a `.env` names. */
export const ENDPOINT = 'endpoint';

/** An address, and the only keys that may be sent to it. */
export interface Provider {
  id: string;
  name: string;
  protocol: Protocol;
  baseUrl: string;
  /** `run` is an address that no file of Cass's holds. */
  source: 'preset' | 'file' | 'run';
  preset?: Preset;
  codex: boolean;
  /** The environment's variables that hold its key, in order. */
  keyVariables: string[];
  projectKey?: { variable: string; value: string };
  literalKey?: string;
  needsKey: boolean;
  defaultModel?: string;
  models: string[];
  /** `CASS_PROVIDER_URLS` leaves it out, so it is never contacted. */
  excluded?: boolean;
}

/** The providers of the user's files, then the presets that those leave. */
export function knownProviders(engine: Engine): Provider[] {
  const files = filesOf(engine);
  const presets = presetProviders(engine.env);
  const listed = files.providers.value.providers.map((entry) => fromEntry(entry, presets));
  const { models } = files.models.value;
  return [...listed, ...presets.filter(({ id }) => !listed.some((other) => other.id === id))].map(
    (provider) => {
      const described = models.filter((model) => model.provider === provider.id).map((model) => model.id);
      return { ...provider, models: [...new Set([...provider.models, ...described])] };
    },
  );
}

export function presetProviders(env: NodeJS.ProcessEnv): Provider[] {
  const urls = env.CASS_PROVIDER_URLS?.split(',').map((pair) => pair.trim().split(/=(.*)/));
  return PRESETS.map((preset) => {
    const url = urls?.find(([id]) => id === preset.id)?.[1];
    const host = preset.protocol === 'ollama' ? ollamaHost(env) : undefined;
    return {
      id: preset.id,
      name: preset.name,
      protocol: preset.protocol,
      baseUrl: url ? checkedUrl(url, 'CASS_PROVIDER_URLS') : (host ?? preset.baseUrl),
      source: 'preset',
      preset,
      codex: preset.id === CODEX,
      keyVariables: preset.keyVariables,
      needsKey: preset.keyVariables.length > 0,
      models: [],
      excluded: urls && !url,
    };
  });
}

/** `OLLAMA_HOST` as Ollama reads it: any part may be missing, and the host may be the one that it listens on. */
function ollamaHost(env: NodeJS.ProcessEnv): string | undefined {
  const given = env.OLLAMA_HOST?.trim().replace(/^:(?=\d)/, 'localhost:');
  if (!given) return undefined;
  const withPort = given.replace(/^([^:/]+|\[.*\])(?=\/|$)/, '$1:11434');
  const url = URL.parse(given.includes('://') ? given : `http://${withPort}`);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = 'localhost';
  return withoutSlash(url.origin + url.pathname);
}

export function fromEntry(entry: ProviderEntry, presets: Provider[]): Provider {
  const baseUrl = withoutSlash(entry.base_url);
  const codex = entry.kind === 'chatgpt-codex';
  const home = presets.find((other) => other.id === entry.id && isAddressOf(other, baseUrl));
  const found = codex ? presetOf({ id: CODEX }) : (home?.preset ?? presetOf({ id: entry.id, baseUrl }));
  // A server that stands in for OpenAI or xAI can be counted on only for Chat Completions.
  const standsIn = found?.protocol === 'responses' && !codex && !home && !presetOf({ baseUrl });
  const preset = standsIn ? undefined : found;
  const variable = entry.api_key ? variableIn(entry.api_key) : undefined;
  const ownVariables = variable && !home?.keyVariables.includes(variable) ? [] : (home?.keyVariables ?? []);
  return {
    id: entry.id,
    name: entry.name || (home?.name ?? entry.id),
    protocol: preset?.protocol ?? 'chat-completions',
    baseUrl,
    source: 'file',
    preset,
    codex,
    keyVariables: codex ? [] : [...new Set([...(variable ? [variable] : []), ...ownVariables])],
    literalKey: variable ? undefined : entry.api_key || undefined,
    needsKey: !codex && (variable ? !preset?.local : (home?.needsKey ?? false)),
    defaultModel: entry.default_model ?? undefined,
    models: [...(entry.default_model ? [entry.default_model] : []), ...(entry.models ?? [])],
  };
}

/** The provider that is known at this address, or else a nameless one with no key. */
export function providerAt(providers: Provider[], baseUrl: string): Provider {
  const known = providers.find((provider) => !provider.codex && isAddressOf(provider, baseUrl));
  if (known) return movedTo(known, baseUrl);
  return {
    id: ENDPOINT,
    name: new URL(baseUrl).host,
    protocol: 'chat-completions',
    baseUrl,
    source: 'run',
    codex: false,
    keyVariables: [],
    needsKey: false,
    models: [],
  };
}

/** The same provider at another address. Its keys do not follow it to another host. */
export function movedTo(provider: Provider, baseUrl: string): Provider {
  const moved = { ...provider, baseUrl, excluded: false };
  const isKnown = isAddressOf(provider, baseUrl);
  const isSameHost = originOf(baseUrl) === originOf(provider.baseUrl);
  if (isKnown && isSameHost) return moved;
  if (isKnown || isSameHost) return { ...moved, source: 'run' };
  if (provider.codex)
    throw new UserError(
      `The ChatGPT sign-in is not sent to ${originOf(baseUrl)}. Choose another provider for it.`,
    );
  return {
    ...moved,
    source: 'run',
    keyVariables: [],
    projectKey: undefined,
    literalKey: undefined,
    needsKey: false,
  };
}

/** The name in `$NAME` or `${NAME}`. Anything else is a key itself. */
export function variableIn(key: string): string | undefined {
  return key.startsWith('$') ? key.replace(/^\$\{?|\}$/g, '') : undefined;
}

export function originOf(url: string): string {
  return new URL(url).origin;
}

export function checkedUrl(given: string, where: string): string {
  const url = URL.parse(given.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(`${where} needs an address that starts with http:// or https://, not "${given}".`);
  if (url.username || url.password)
    throw new UserError(`${where} must not hold a user name or password. Give the key separately.`);
  return withoutSlash(given.trim());
}

function isAddressOf({ baseUrl, preset, protocol }: Provider, url: string): boolean {
  if (baseUrl === url || (protocol === 'ollama' && `${baseUrl}/v1` === url)) return true;
  return preset !== undefined && [baseUrl, url].every((one) => presetOf({ baseUrl: one }) === preset);
}

function withoutSlash(url: string): string {
  return url.replace(/(?<!\/)\/+$/, '');
}

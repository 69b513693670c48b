import type { KeySource } from '#shared/views/keys.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import { codexHome, readCodexSignIn } from '../providers/codex.ts';
import type { Endpoint } from '../providers/presets.ts';
import { filesOf } from './home-files.ts';
import { readStoredKey, storedKeyPlace } from './key-store.ts';
import { PRESET_KEY_NAMES } from './project-env.ts';
import { variableIn, type Provider } from './providers.ts';

export const HIDDEN = '[key hidden]';
/** Local servers take any word as a key. Hiding such a word would garble ordinary text. */
const PLACEHOLDER =
  /^(?:.{0,7}|password|(?:(?:sk|or|not?|your|api|key|token|here|(?:not)?(?:needed|required|used)|none|dummy|fake|test|local|lm-?studio|llama[.-]?cpp|placeholder|anything|changeme|x+)(?:[-_]|$))+)$/i;

/** Keys that came from the keychain, a `.env` or the user's typing in this run. */
const keysMetOf = perOwner((_engine: Engine) => new Set<string>());

/** The environment variables that hold keys for Cass's providers. */
export function providerKeyNames(engine: Engine): string[] {
  const { config, providers } = filesOf(engine);
  const names = [
    ...PRESET_KEY_NAMES,
    ...providers.value.providers.map(({ api_key }) => variableIn(api_key ?? '')),
    ...[config.value.api_key_env, engine.flags.apiKeyEnv].map((name) => name && (variableIn(name) ?? name)),
  ];
  return [...new Set(names.flatMap((name) => name || []))];
}

/** Hides every key that Cass knows, and the argument of a `/key` line. */
export function redactKeys(engine: Engine, text: string): string {
  const { keys, providers } = filesOf(engine);
  return [
    ...providerKeyNames(engine).map((name) => engine.env[name]?.trim()),
    ...providers.value.providers.map(({ api_key }) => (api_key?.startsWith('$') ? undefined : api_key)),
    ...keys.value.keys.map(({ key }) => key),
    ...keysMetOf(engine),
  ]
    .flatMap((key) => (key && looksSecret(key) ? key : []))
    .sort((a, b) => b.length - a.length)
    .reduce((rest, key) => rest.replaceAll(key, HIDDEN), text.replace(/^(\s*\/key\s+)\S.*/i, `$1${HIDDEN}`));
}

/** Tidies a key as people paste it, and refuses what cannot be one. */
export function cleanKey(engine: Engine, typed: string): string {
  const key = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (!/^[!-~]{1,8192}$/.test(key))
    throw new UserError('That key is empty, or holds a space or a character that no key has. Copy it again.');
  if (!variableIn(key)) keysMetOf(engine).add(key);
  return key;
}

/** The environment beats a project's `.env`, which beats what is stored. Never opens the keychain. */
export function keySourceOf(engine: Engine, provider: Provider): KeySource {
  if (provider.codex) return { type: 'codex' };
  const { keyVariables, projectKey, literalKey, needsKey } = provider;
  const variable = keyVariables.find((name) => engine.env[name]?.trim());
  if (variable) return { type: 'variable', variable };
  if (projectKey) return { type: 'project', variable: projectKey.variable };
  const place = storedKeyPlace(engine, provider);
  if (place) return { type: place };
  if (literalKey) return { type: 'literal' };
  return needsKey ? { type: 'missing', variable: keyVariables[0] } : { type: 'none' };
}

/** Fails unless there is a key or a sign-in to try. It asks neither the provider nor the keychain. */
export async function requireAccess(engine: Engine, provider: Provider): Promise<void> {
  if (provider.codex) {
    await readCodexSignIn(codexHome(engine.env));
  } else if (keySourceOf(engine, provider).type === 'missing') throw missingKeyError(provider);
}

function missingKeyError({ name, keyVariables: [variable] }: Provider): UserError {
  const advice = variable ? `Set ${variable}, or enter` : 'Enter';
  return new UserError(`There is no key for ${name}. ${advice} one with /login or \`cass login\`.`);
}

/** `typedKey` is one that the user is trying out. */
export async function endpointOf(engine: Engine, provider: Provider, typedKey?: string): Promise<Endpoint> {
  const { id, name, protocol, baseUrl } = provider;
  if (provider.excluded)
    throw new UserError(`CASS_PROVIDER_URLS leaves ${name} out. Add it there, or unset the variable.`);
  const endpoint = { id, name, protocol, baseUrl };
  if (provider.codex) {
    const home = codexHome(engine.env);
    // A missing or expired sign-in is reported by the request, which reads the file afresh.
    const signIn = await readCodexSignIn(home).catch(() => undefined);
    if (signIn) keysMetOf(engine).add(signIn.token);
    return { ...endpoint, codexHome: home };
  }
  const apiKey = typedKey ?? (await readKey(engine, provider));
  if (!apiKey && provider.needsKey) throw missingKeyError(provider);
  if (apiKey) keysMetOf(engine).add(apiKey);
  // An HTTP library's own complaint about a bad header would quote the key.
  if (apiKey && /[^ -~]/.test(apiKey))
    throw new UserError(
      `The key for ${name} holds a line break or a character that no key has. Set it again.`,
    );
  return { ...endpoint, apiKey };
}

/** Chats pass their JSON through here, and hiding a number, a quote or a backslash would break it. */
function looksSecret(key: string): boolean {
  return !PLACEHOLDER.test(key) && !/^[\d.]+$|["\\]/.test(key);
}

async function readKey(engine: Engine, provider: Provider): Promise<string | undefined> {
  const source = keySourceOf(engine, provider);
  if (source.type === 'variable') return engine.env[source.variable]?.trim();
  if (source.type === 'project') return provider.projectKey?.value;
  return source.type === 'literal' ? provider.literalKey : readStoredKey(engine, provider);
}

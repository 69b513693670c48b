import type { AsyncEntry } from '@napi-rs/keyring';
import type { Engine } from '../core/engine.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import { filesOf } from './home-files.ts';
import { originOf, type Provider } from './providers.ts';
import type { KeysFile } from './schemas.ts';

type KeyEntry = KeysFile['keys'][number];
type KeyOwner = Pick<Provider, 'id' | 'name' | 'baseUrl'>;
export type KeyPlace = 'keychain' | 'file';

/** By entry, so that the keychain is asked again only after `keys.json` changes. */
const fetchedOf = perOwner((_engine: Engine) => new WeakMap<KeyEntry, string | null>());

export function storedKeyPlace(engine: Engine, provider: KeyOwner): KeyPlace | undefined {
  const entry = entryFor(engine, provider);
  return entry && (entry.key === undefined ? 'keychain' : 'file');
}

export async function readStoredKey(engine: Engine, provider: KeyOwner): Promise<string | undefined> {
  const entry = entryFor(engine, provider);
  if (!entry || entry.key !== undefined) return entry?.key;
  const fetched = fetchedOf(engine);
  try {
    if (!fetched.has(entry)) fetched.set(entry, await (await keychainItem(engine, entry)).getPassword());
  } catch (error) {
    throw new UserError(
      `The key for ${provider.name} is in the system keychain, which could not be read (${messageOf(error)}). Unlock it, or enter the key again with /key.`,
    );
  }
  return fetched.get(entry) ?? undefined;
}

/** Prefers the system keychain, and says where the key went. */
export async function storeKey(engine: Engine, provider: KeyOwner, key: string): Promise<KeyPlace> {
  const file = filesOf(engine).keys;
  if (file.problem) throw file.problem;
  const entry = { provider: provider.id, origin: originOf(provider.baseUrl) };
  const inKeychain = await keychainItem(engine, entry)
    .then((item) => item.setPassword(key))
    .then(
      () => true,
      () => false,
    );
  file.update((stored) => {
    const others = stored.keys.filter(
      (other) => other.provider !== entry.provider || other.origin !== entry.origin,
    );
    stored.keys = [...others, { ...entry, key: inKeychain ? undefined : key, savedAt: Date.now() }];
  });
  return inKeychain ? 'keychain' : 'file';
}

export async function forgetKeys(engine: Engine, providerId: string): Promise<void> {
  const file = filesOf(engine).keys;
  for (const entry of file.value.keys) {
    if (entry.provider !== providerId || entry.key !== undefined) continue;
    await keychainItem(engine, entry)
      .then((item) => item.deleteCredential())
      .catch((error: unknown) => {
        throw new UserError(
          `The key could not be removed from the system keychain (${messageOf(error)}). Unlock it, and try again.`,
        );
      });
  }
  file.update((stored) => (stored.keys = stored.keys.filter(({ provider }) => provider !== providerId)));
}

function entryFor(engine: Engine, { id, baseUrl }: KeyOwner): KeyEntry | undefined {
  return filesOf(engine).keys.value.keys.find(
    ({ provider, origin }) => provider === id && origin === originOf(baseUrl),
  );
}

async function keychainItem(
  engine: Engine,
  { provider, origin }: Pick<KeyEntry, 'provider' | 'origin'>,
): Promise<AsyncEntry> {
  if (engine.env.CASS_KEYCHAIN === 'off') throw new Error('CASS_KEYCHAIN is off');
  const keyring = await import('@napi-rs/keyring');
  // Linux's other store, the kernel's keyring, is emptied at each restart.
  return new keyring.AsyncEntry('Cass', `${provider} ${origin} ${engine.home}`, {
    linux: { store: 'secret-service' },
  });
}

import { join } from 'node:path';
import type { Engine } from '../core/engine.ts';
import { perOwner } from '../core/owner.ts';
import type { BrokenFileError } from './json-file.ts';
import {
  configSchema,
  keysSchema,
  modelsSchema,
  providersSchema,
  settingsSchema,
  type ConfigFile,
  type KeysFile,
  type ModelsFile,
  type ProvidersFile,
  type SettingsFile,
} from './schemas.ts';
import { StoredFile } from './stored-file.ts';

const OWNER_ONLY = 0o600;

export type HomeFiles = {
  config: StoredFile<ConfigFile>;
  settings: StoredFile<SettingsFile>;
  providers: StoredFile<ProvidersFile>;
  models: StoredFile<ModelsFile>;
  keys: StoredFile<KeysFile>;
};

export function filesIn(home: string): HomeFiles {
  return {
    config: new StoredFile(join(home, 'config.json'), configSchema, {}),
    settings: new StoredFile<SettingsFile>(join(home, 'settings.json'), settingsSchema, { version: 1 }),
    providers: new StoredFile(join(home, 'providers.json'), providersSchema, { providers: [] }, OWNER_ONLY),
    models: new StoredFile(join(home, 'models.json'), modelsSchema, { models: [] }),
    keys: new StoredFile<KeysFile>(join(home, 'keys.json'), keysSchema, { version: 1, keys: [] }, OWNER_ONLY),
  };
}

export const filesOf = perOwner((engine: Engine) => filesIn(engine.home));

export function brokenFiles(engine: Engine): BrokenFileError[] {
  return Object.values(filesOf(engine)).flatMap((file) => file.problem ?? []);
}

/** A broken file may hold a cap or a stricter mode, so nothing that depends on settings goes on without it. */
export function requireSoundFiles(engine: Engine): void {
  const [broken] = brokenFiles(engine);
  if (broken) throw broken;
}

import {
  PREFERENCE_SPECS,
  PREFERENCES,
  type PreferenceName,
  type Preferences,
  type PreferencesPatch,
} from '#shared/preferences.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { filesIn, filesOf, type HomeFiles } from './home-files.ts';
import { preferenceSchema } from './schemas.ts';

/** Never throws: a broken file keeps what it last held, and is reported where a model is asked for. */
export function preferencesOf(engine: Engine): Preferences {
  const files = filesOf(engine);
  const config = files.config.value;
  const settings = files.settings.value;
  const preferences = Object.fromEntries(
    PREFERENCE_SPECS.map(([name, spec]) => [
      name,
      (spec.configKey ? config[spec.configKey] : settings[name]) ?? spec.default,
    ]),
  ) as unknown as Preferences;
  // The file may ask for read-only, and a chat keeps the mode that it starts with.
  if (files.config.problem) preferences.defaultMode = 'read-only';
  if (config.default_reasoning_effort || !config.default_model) return preferences;
  const model = files.models.value.models.find(({ id }) => id === config.default_model);
  return { ...preferences, defaultEffort: model?.reasoning?.default_effort ?? preferences.defaultEffort };
}

export function savePreferences(engine: Engine, patch: PreferencesPatch): void {
  applyPatch(filesOf(engine), patch);
  engine.invalidate('settings.get');
}

/** For a home folder that no engine has opened yet. */
export function writePreferences(home: string, patch: PreferencesPatch): void {
  applyPatch(filesIn(home), patch);
}

function applyPatch(files: HomeFiles, patch: PreferencesPatch): void {
  const changes = Object.entries(patch).map(([name, given]) => {
    if (!Object.hasOwn(PREFERENCES, name)) throw new UserError(`There is no setting called ${name}.`);
    const { label, control, configKey } = PREFERENCES[name as PreferenceName];
    const result = preferenceSchema(control).nullish().safeParse(given);
    if (!result.success) throw new UserError(`${label} was not saved: ${result.error.issues[0]?.message}.`);
    const file = configKey ? files.config : files.settings;
    if (file.problem) throw file.problem;
    return { file, key: configKey ?? name, value: result.data ?? undefined };
  });
  for (const { file, key, value } of changes) file.update((stored) => (stored[key] = value));
}

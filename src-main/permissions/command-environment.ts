import type { Engine } from '../core/engine.ts';
import { providerKeyNames } from '../settings/keys.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { loginEnvironment } from '../workspace/processes/environment.ts';

/** The user's environment, without the keys that Cass uses for its providers unless they are passed through. */
export async function commandEnvironment(engine: Engine): Promise<NodeJS.ProcessEnv> {
  const env = await loginEnvironment(engine);
  // Windows ignores the case of a variable's name.
  const withheld = new Set(providerKeyNames(engine).map((name) => name.toUpperCase()));
  for (const name of preferencesOf(engine).passThroughEnv) withheld.delete(name.toUpperCase());
  return Object.fromEntries(Object.entries(env).filter(([name]) => !withheld.has(name.toUpperCase())));
}

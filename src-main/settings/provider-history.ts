import { join } from 'node:path';
import * as z from 'zod';
import type { Engine } from '../core/engine.ts';
import { perOwner } from '../core/owner.ts';
import { presetOf } from '../providers/presets.ts';
import type { Provider } from './providers.ts';
import { version } from './schemas.ts';
import { StoredFile } from './stored-file.ts';

const historyOf = perOwner((engine: Engine) => {
  const schema = (): z.ZodType<{ version: 1; ids: string[] }> =>
    z.object({ version: version(), ids: z.array(z.string()) });
  return new StoredFile(join(engine.home, 'cache', 'provider-ids.json'), schema, { version: 1, ids: [] });
});

/**
 * Notes the ids of the user's own providers, and gives all that were ever noted. A chat keeps its `provider:model`
 * when the provider is removed, and that must not then pass for the name of another provider's model.
 */
export function noteProviderIds(engine: Engine, providers: Provider[]): string[] {
  const history = historyOf(engine);
  const known = history.value.ids;
  const added = providers.map(({ id }) => id).filter((id) => !known.includes(id) && !presetOf({ id }));
  try {
    if (added.length > 0) history.update(({ ids }) => ids.push(...added));
  } catch {
    // A home folder that cannot be written must not stop a chat.
  }
  return known;
}

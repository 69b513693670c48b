import { join } from 'node:path';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { PRESETS } from '../providers/presets.ts';
import { stampOf } from './stored-file.ts';
import { isTrusted, withdrawTrustRequest } from './trust.ts';

export type Variables = Partial<Record<string, string>>;

const TRUST_ID = 'env';
const SETTINGS = ['MODEL_NAME', 'VISION_MODEL', 'OPENAI_BASE_URL'];

export const PRESET_KEY_NAMES = [...new Set(PRESETS.flatMap((preset) => preset.keyVariables))];

const cacheOf = perOwner((_origin: Project) => ({
  stamp: 'missing',
  entries: Promise.resolve<[string, string][]>([]),
}));

/** What the project's `.env` says to Cass: nothing, unless it names `MODEL_NAME` and the user trusts it. */
export async function projectEnvOf(project: Project): Promise<Variables> {
  const path = join(project.origin.root, '.env');
  const cache = cacheOf(project.origin);
  const stamp = stampOf(path);
  if (stamp !== cache.stamp) Object.assign(cache, { stamp, entries: readEntries(path) });

  const entries = await cache.entries;
  if (!entries.some(([name]) => name === 'MODEL_NAME')) {
    withdrawTrustRequest(project, TRUST_ID);
    return {};
  }
  const lines = entries.map(([name, value]) => `${name}=${SETTINGS.includes(name) ? value : '(hidden)'}`);
  const item = {
    id: TRUST_ID,
    title: 'Model settings in .env',
    detail: lines.join('\n'),
    content: JSON.stringify(entries),
  };
  return isTrusted(project, item) ? Object.fromEntries(entries) : {};
}

/** Only the variables that Cass reads, so that a change to the others does not ask for trust again. */
async function readEntries(path: string): Promise<[string, string][]> {
  const [{ parse }, { readWhole }, { decodeText }] = await Promise.all([
    import('dotenv'),
    import('../workspace/files.ts'),
    import('../workspace/text.ts'),
  ]);
  // `.env` is also a common name for a Python environment's folder, and for a secret manager's pipe.
  const bytes = await readWhole(path).catch(() => null);
  const values = parse((bytes && (await decodeText(bytes))) ?? '');
  return [...SETTINGS, ...PRESET_KEY_NAMES].flatMap((name): [string, string][] => {
    const value = values[name]?.trim();
    return value ? [[name, value]] : [];
  });
}

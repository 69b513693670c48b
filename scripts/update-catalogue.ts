// Rewrites the bundled model catalogue: npx tsx scripts/update-catalogue.ts [VERSION]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { EFFORTS } from '#shared/options.ts';
import type { CatalogueRow } from '../src-main/providers/catalogue.ts';
import { PRESETS, type Preset, type Protocol } from '../src-main/providers/presets.ts';

interface SourceModel {
  id: string;
  name: string;
  type: string;
  api: string;
  reasoning: boolean;
  input: string[];
  contextWindow: number;
  maxTokens: number;
  thinkingLevelMap?: Record<string, string | null>;
}

const SOURCE = '@earendil-works/pi-ai';
const TARGET = fileURLToPath(new URL('../src-main/providers/catalogue.json', import.meta.url));
const SOURCE_NAMES: Record<string, string> = { 'chatgpt-codex': 'openai-codex', 'opencode-zen': 'opencode' };
const PROTOCOLS: Record<string, Protocol> = {
  'openai-completions': 'chat-completions',
  'openai-responses': 'responses',
  'anthropic-messages': 'anthropic',
};
/** Billing variants and models that are not for coding. */
const LEFT_OUT = /\/routers\/|-spot$|healthcare|cyber|daybreak|deep-research|robotics|safeguard|voxtral/;

function rowsOf(preset: Preset, folder: string): CatalogueRow[] {
  const path = join(folder, `package/dist/providers/data/${SOURCE_NAMES[preset.id] ?? preset.id}.json`);
  const byApi = JSON.parse(readFileSync(path, 'utf8')) as Record<string, Record<string, SourceModel>>;
  const byModel = preset.quirks?.protocolByModel;
  return Object.values(byApi)
    .flatMap((models) => Object.values(models))
    .filter(({ id, type, api }) => type === 'chat' && !LEFT_OUT.test(id) && (!byModel || PROTOCOLS[api]))
    .filter(({ id }) => preset.id !== 'openrouter' || id === preset.defaultModel)
    .map((model) => {
      const efforts = EFFORTS.filter(
        (effort) => model.reasoning && model.thinkingLevelMap?.[effort] !== null,
      );
      const letters = efforts.map((effort) => effort[0]).join('');
      const { id, name, contextWindow, maxTokens, input, api } = model;
      const row: CatalogueRow = [id, name, contextWindow, maxTokens, input.includes('image'), letters];
      if (byModel && PROTOCOLS[api] !== preset.protocol) row[6] = PROTOCOLS[api];
      return row;
    });
}

const folder = mkdtempSync(join(tmpdir(), 'cass-catalogue-'));
try {
  const options = { cwd: folder, encoding: 'utf8', shell: process.platform === 'win32' } as const;
  const archive = execFileSync(
    'npm',
    ['pack', '-s', `${SOURCE}@${process.argv[2] ?? 'latest'}`],
    options,
  ).trim();
  execFileSync('tar', ['xzf', archive], options);
  const { version } = JSON.parse(readFileSync(join(folder, 'package/package.json'), 'utf8')) as {
    version: string;
  };
  const listed = PRESETS.filter((preset) => preset.defaultModel);
  const providers = Object.fromEntries(listed.map((preset) => [preset.id, rowsOf(preset, folder)]));
  const json = JSON.stringify({ source: `${SOURCE} ${version} (MIT)`, providers });
  writeFileSync(TARGET, await format(json, { ...(await resolveConfig(TARGET)), filepath: TARGET }));
} finally {
  rmSync(folder, { recursive: true });
}

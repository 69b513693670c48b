import { execFile } from 'node:child_process';
import type { ModelFacts, ModelInfo } from '#shared/models.ts';
import type { ChatRecord } from '#shared/records/index.ts';
import { connectModel } from '../../src-main/providers/connect.ts';
import { listModels } from '../../src-main/providers/discovery.ts';
import type { ModelReply } from '../../src-main/providers/model.ts';
import { presetOf, type Endpoint } from '../../src-main/providers/presets.ts';
import { writePreferences } from '../../src-main/settings/preferences.ts';
import { LAUNCHER } from '../built-app.ts';
import { isolatedEnvironment } from '../environment.ts';
import { makeScratch, writeFiles, type Scratch } from '../scratch.ts';

const TIME_LIMIT_MS = 240_000;
/** These keep a model that rambles or loops from running up a bill. */
const OUTPUT_LIMIT = 1024;
const TOKEN_CAP = 60_000;

export interface Run {
  chat: string;
  records: ChatRecord[];
}

/** A real server, and a scratch project to use it on. */
export interface Target {
  endpoint: Endpoint;
  /** What the server's list says of the model. */
  facts?: ModelFacts;
  scratch: Scratch;
  /** The built `cass run`. Options in `args` beat the target's own. */
  run(...args: string[]): Promise<Run>;
  /** One request with no engine, for what the engine would head off. */
  ask(text: string, patch: Partial<ModelInfo>): Promise<ModelReply>;
}

export async function openTarget(baseUrl: string, model: string): Promise<Target> {
  const named = presetOf({ id: model.split(':')[0] });
  const id = named ? model.slice(named.id.length + 1) : model;
  const apiKey = process.env.CASS_LIVE_KEY;
  const { id: provider = 'endpoint', name = 'The server', protocol = 'chat-completions' } = named ?? {};
  const endpoint: Endpoint = { id: provider, name, protocol, baseUrl, apiKey };
  const listed = await listModels(endpoint, fetch, AbortSignal.timeout(TIME_LIMIT_MS));
  const facts = listed.find((each) => each.id === id || each.id === `${id}:latest`);

  const scratch = makeScratch({ git: true, files: { 'README.md': '# Live test\n' } });
  const models = [{ id, provider, max_output_tokens: OUTPUT_LIMIT }];
  writeFiles(scratch.home, { 'models.json': JSON.stringify({ models }) });
  writePreferences(scratch.home, { tokenCap: TOKEN_CAP });
  const env = { ...isolatedEnvironment(scratch), CASS_LIVE_KEY: apiKey };
  const options = [
    '--base-url',
    baseUrl,
    '--model',
    model,
    ...(apiKey ? ['--api-key-env', 'CASS_LIVE_KEY'] : []),
  ];

  function run(...args: string[]): Promise<Run> {
    const command = [LAUNCHER, 'run', '--json', '--workspace-edit', ...options, ...args];
    return new Promise((resolve, reject) => {
      execFile(
        process.execPath,
        command,
        { cwd: scratch.root, env, timeout: TIME_LIMIT_MS },
        (error, stdout, stderr) => {
          if (error?.killed)
            return reject(new Error(`It did not finish in ${TIME_LIMIT_MS / 1000} seconds.`));
          if (error) return reject(new Error(`cass run failed: ${stderr.trim().slice(-600)}`));
          const [first, ...records] = stdout
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line) as ChatRecord);
          resolve({ chat: first?.id ?? '', records });
        },
      );
    });
  }

  function ask(text: string, patch: Partial<ModelInfo>): Promise<ModelReply> {
    const info: ModelInfo = {
      ref: model,
      provider,
      id,
      name: id,
      contextWindow: facts?.contextWindow ?? 8192,
      tools: false,
      streaming: true,
      efforts: [],
      fast: false,
      ...patch,
    };
    return connectModel(endpoint, info, fetch).reply(
      {
        system: '',
        messages: [{ role: 'user', text }],
        tools: [],
        effort: 'off',
        fast: false,
        cacheKey: 'live',
      },
      AbortSignal.timeout(TIME_LIMIT_MS),
    );
  }

  return { endpoint, facts, scratch, run, ask };
}

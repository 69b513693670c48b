import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFiles } from '#testing/scratch.ts';
import type { Agent, Call } from './agent.ts';
import { numbered, TURN_PROMPT } from './long-chat.ts';
import { outputOf, type Stage } from './stage.ts';

const PLATFORM = `linux-${process.arch}`;
const PACKAGES = [
  '@openai/codex@0.177.4',
  '@mariozechner/pi-coding-agent@0.73.1',
  `opencode-${PLATFORM}@1.19.5`,
  `node-${PLATFORM}@24.24.0`,
];

/** It is kept between runs. Delete it to install afresh. */
const FOLDER = process.env.CASS_BENCH_PEERS ?? join(tmpdir(), 'cass-bench-peers');
const installed = (path: string): string => join(FOLDER, 'node_modules', path);

/** Installs the peers without running their scripts, and gives the Node that they and Cass are to run on. */
export function installPeers(): string {
  if (!existsSync(installed('.package-lock.json'))) {
    mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
    const options = ['--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...options, ...PACKAGES], { stdio: 'inherit' });
  }
  return installed(`node-${PLATFORM}/bin/node`);
}

const exec = (cmd: string): Call => ({ name: 'exec_command', input: { cmd } });

const codex: Agent = {
  name: 'Codex',
  protocol: 'responses',
  setUp: ({ userHome, model }) =>
    writeFiles(userHome, {
      '.codex/config.toml': `
        model = "scripted"
        model_provider = "scripted"
        model_context_window = 1000000
        check_for_update_on_startup = false
        web_search = "disabled"
        analytics = { enabled = false }
        feedback = { enabled = false }
        features = { apps = false, plugins = false }
        model_providers.scripted = { name = "Scripted", base_url = "${model.url}", wire_api = "responses" }`,
    }),
  headless: (_stage, prompt) => [
    process.execPath,
    installed('@openai/codex/bin/codex.js'),
    ...'exec --dangerously-bypass-approvals-and-sandbox --skip-git-repo-check'.split(' '),
    prompt,
  ],
  read: (path) => exec(`cat ${path}`),
  edit: (path, from, to) =>
    exec(
      `apply_patch <<'END'\n*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\nEND`,
    ),
  grep: (pattern) => exec(`rg ${pattern} .`),
  shell: exec,
};

const pi: Agent = {
  name: 'pi',
  setUp({ userHome, model, env }) {
    Object.assign(env, { PI_OFFLINE: '1', PI_TELEMETRY: '0' });
    const models = [{ id: 'scripted', contextWindow: 1_000_000 }];
    const scripted = { baseUrl: model.url, api: 'openai-completions', apiKey: 'none', models };
    writeFiles(userHome, { '.pi/agent/models.json': JSON.stringify({ providers: { scripted } }) });
  },
  headless: (_stage, prompt) => [
    process.execPath,
    installed('@mariozechner/pi-coding-agent/dist/cli.js'),
    ...'--offline --provider scripted --model scripted --tools read,bash,edit,write,grep -p'.split(' '),
    prompt,
  ],
  read: (path) => ({ name: 'read', input: { path } }),
  edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  grep: (pattern) => ({ name: 'grep', input: { pattern } }),
  shell: (command) => ({ name: 'bash', input: { command } }),
};

const OPENCODE = installed(`opencode-${PLATFORM}/bin/opencode`);

const opencode: Agent = {
  name: 'opencode',
  setUp({ userHome, model, env }) {
    for (const name of ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD']) env[`OPENCODE_DISABLE_${name}`] = '1';
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: model.url },
      models: { scripted: { limit: { context: 1_000_000, output: 32_000 } } },
    };
    const plugin = { dependencies: { '@opencode-ai/plugin': '*' } };
    writeFiles(join(userHome, '.config/opencode'), {
      'opencode.json': JSON.stringify({ model: 'scripted/scripted', provider: { scripted } }),
      // Without these two, it asks npm for the plugin package at every start.
      'node_modules/.keep': '',
      'package-lock.json': JSON.stringify({ packages: { '': plugin } }),
    });
  },
  headless: (_stage, prompt) => [OPENCODE, 'run', '--auto', prompt],
  window: {
    serve: () => [OPENCODE, ...'serve --hostname 127.0.0.1 --port 0 --mdns=false'.split(' ')],
    page: ({ root }, address, chat = '') =>
      `${address}/${Buffer.from(root).toString('base64url')}/session/${chat}`,
    repeatTurn: importRepeatedTurn,
    composer: '[contenteditable=true]',
  },
  read: (filePath) => ({ name: 'read', input: { filePath } }),
  edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
  grep: (pattern) => ({ name: 'grep', input: { pattern } }),
  shell: (command) => ({ name: 'bash', input: { command, description: 'A command' } }),
};

async function importRepeatedTurn(stage: Stage, turns: number): Promise<string> {
  const run = (...args: string[]): Promise<string> => outputOf(stage.start([OPENCODE, ...args]));
  const [id = ''] = /ses_\w+/.exec(await run('run', '--auto', '--format=json', TURN_PROMPT)) ?? [];
  const { info, messages } = JSON.parse(await run('export', id)) as { info: unknown; messages: unknown[] };
  const copies = Array.from({ length: turns }, (_, copy) => {
    // Messages are ordered by their ids and their times.
    const text = numbered(JSON.stringify(messages), copy + 1)
      .replaceAll(/"(msg|prt|call)_/g, `"$1_${String(copy).padStart(5, '0')}`)
      .replaceAll(/(?<=":)\d{13}\b/g, (time) => String(Number(time) - (turns - copy) * 60_000));
    return JSON.parse(text) as unknown[];
  });
  writeFiles(stage.outside, { 'chat.json': JSON.stringify({ info, messages: copies.flat() }) });
  await run('session', 'delete', id);
  await run('import', join(stage.outside, 'chat.json'));
  return id;
}

export const PEERS = [codex, pi, opencode];

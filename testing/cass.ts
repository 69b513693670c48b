import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Approval } from '#shared/approvals.ts';
import type { Answer } from '#shared/contract/chats.ts';
import type { EngineEvent, InputOf, OutputOf, RequestName } from '#shared/contract/index.ts';
import type { Preferences } from '#shared/preferences.ts';
import type { RecordOf } from '#shared/records/index.ts';
import { lastOf } from '#shared/views/calls.ts';
import type { TurnOutcome } from '../src-main/agent/turn.ts';
import { connect, type Connection } from '../src-main/api/connection.ts';
import type { Chat } from '../src-main/chats/chat.ts';
import { chatsOf } from '../src-main/chats/open-chats.ts';
import { submit } from '../src-main/commands/input.ts';
import { Engine, type Flags } from '../src-main/core/engine.ts';
import { projectAt, type Project } from '../src-main/core/project.ts';
import { writePreferences } from '../src-main/settings/preferences.ts';
import { makeScratch, writeFiles, type Files, type Scratch } from './scratch.ts';
import { startScriptedModel } from './scripted-model.ts';

type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

export interface CassOptions {
  files?: Files;
  git?: boolean;
  flags?: Flags;
  settings?: Partial<Preferences>;
  /** True unless given. */
  interactive?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** A real engine on a scratch project, with only the model scripted. It is closed when the test ends. */
export async function startCass(options: CassOptions = {}): Promise<TestCass> {
  const scratch = makeScratch(options);
  const model = await startScriptedModel();
  onTestFinished(async () => {
    await model.close();
    scratch.remove();
  });
  if (options.settings) writePreferences(scratch.home, options.settings);
  return new TestCass(scratch, model, options);
}

export class TestCass {
  readonly root: string;
  readonly outside: string;
  readonly home: string;
  readonly userHome: string;
  readonly engine: Engine;
  readonly project: Project;
  readonly chat: Chat;
  /** What a view would have been sent. */
  readonly events: EngineEvent[] = [];
  readonly #connection: Connection;

  constructor(
    private readonly scratch: Scratch,
    readonly model: ScriptedModel,
    private readonly options: CassOptions,
    resume?: string,
  ) {
    ({ root: this.root, outside: this.outside, home: this.home, userHome: this.userHome } = scratch);
    const { PATH, SystemRoot, TMPDIR } = process.env;
    this.engine = new Engine({
      home: scratch.home,
      docs: fileURLToPath(new URL('../docs', import.meta.url)),
      env: {
        PATH,
        SystemRoot,
        TMPDIR,
        HOME: scratch.userHome,
        USERPROFILE: scratch.userHome,
        CASS_KEYCHAIN: 'off',
        CASS_PROVIDER_URLS: 'none',
        ...options.env,
      },
      flags: { baseUrl: model.url, model: 'scripted', ...options.flags },
      interactive: options.interactive ?? true,
      fetch,
    });
    onTestFinished(() => this.engine.close());
    this.#connection = connect(this.engine, {} as never, (events) => this.events.push(...events));
    this.engine.onClose(() => this.#connection.close());
    this.project = projectAt(this.engine, scratch.root);
    this.chat = resume ? chatsOf(this.engine).open(resume) : chatsOf(this.engine).create(this.project);
  }

  /** Quits, and starts again on the same folders and chat. */
  async restart(options: CassOptions = {}): Promise<TestCass> {
    await this.engine.close();
    const chat = this.chat.log.saved ? this.chat.id : undefined;
    return new TestCass(this.scratch, this.model, { ...this.options, ...options }, chat);
  }

  async call<Name extends RequestName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    const reply = await this.#connection.request(name, input);
    if (!reply.ok) throw new Error(reply.message);
    return reply.value as OutputOf<Name>;
  }

  /** Types a message or a command, and waits for the turn to end. */
  async send(text: string, chat = this.chat): Promise<TurnOutcome> {
    return (await submit(chat, { text })).outcome;
  }

  /** Runs a slash command and gives what it printed. */
  async command(line: string): Promise<string> {
    const from = this.chat.branch.length;
    await this.send(line);
    return lastOf(this.chat.branch.slice(from), 'notice')?.text ?? '';
  }

  /** Has the model make one call, and gives its result. */
  async runTool(name: string, input: unknown): Promise<RecordOf<'result'>> {
    const from = this.chat.branch.length;
    this.model.reply({ calls: [{ name, input }] }, 'Done.');
    await this.send(`Use ${name}.`);
    const turn = this.chat.branch.slice(from);
    const result = lastOf(turn, 'result');
    if (!result) throw new Error(`${name} gave no result: ${lastOf(turn, 'notice')?.text}`);
    return result;
  }

  /** Resolves with the first truthy value of `read`, which is tried again after each event. */
  until<Value>(read: () => Value | undefined | null | false): Promise<Value> {
    return new Promise((done) => {
      const check = (): void => {
        const value = read();
        if (!value) return;
        stop();
        done(value);
      };
      const stop = this.engine.listen(check);
      check();
    });
  }

  readonly #answered = new Set<string>();

  /** The next question, with a way to answer it. */
  async nextApproval(chat = this.chat): Promise<Approval & { answer(answer: Answer): void }> {
    const approval = await this.until(() => chat.live.approvals.find(({ id }) => !this.#answered.has(id)));
    this.#answered.add(approval.id);
    return { ...approval, answer: (answer) => chat.answer(approval.id, answer) };
  }

  read(path: string): string {
    return readFileSync(resolve(this.root, path), 'utf8');
  }

  write(path: string, content: string | Uint8Array): void {
    writeFiles(this.root, { [path]: content });
  }
}

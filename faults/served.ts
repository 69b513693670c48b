import assert from 'node:assert/strict';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import type { ServerMessage } from '#shared/contract/host.ts';
import type { InputOf, OutputOf, Reply, RequestName } from '#shared/contract/index.ts';
import type { ChatRecord } from '#shared/records/index.ts';
import { openStep } from '#shared/views/calls.ts';
import { applyToLive, IDLE, type ChatView } from '#shared/views/chat-view.ts';
import { LAUNCHER } from '#testing/built-app.ts';
import { isolatedEnvironment } from '#testing/environment.ts';
import type { Scratch } from '#testing/scratch.ts';
import type { ScriptedModel } from '#testing/scripted-model.ts';

const PATIENCE_MS = 90_000;

interface Options {
  args?: string[];
  /** A command that runs Cass, such as `nsenter` with its options. */
  wrapper?: string[];
}

/** The built `cass serve` on one chat, driven over its WebSocket as a window drives it. It outlives each process. */
export class Served {
  url = '';
  chat = '';
  live = IDLE;
  /** Every record that any of the processes has shown. */
  readonly acknowledged = new Map<string, ChatRecord>();
  /** Emits `change` after each message, and when the link ends. */
  readonly news = new EventEmitter();
  child!: ChildProcessWithoutNullStreams;
  #exited?: Promise<unknown>;
  #socket!: WebSocket;
  #calls = 0;
  readonly #replies = new Map<number, Reply>();
  readonly #snapshots = new Set<number>();

  constructor(
    readonly scratch: Scratch,
    readonly model: ScriptedModel,
    private readonly options: Options = {},
  ) {}

  async start(): Promise<void> {
    const { args = [], wrapper = [] } = this.options;
    const model = ['--base-url', this.model.url, '--model', 'scripted'];
    const command = [LAUNCHER, 'serve', '--cwd', this.scratch.root, ...model, ...args];
    const [program = '', ...rest] = [...wrapper, process.execPath, ...command];
    this.child = spawn(program, rest, { cwd: this.scratch.outside, env: isolatedEnvironment(this.scratch) });
    this.#exited = once(this.child, 'exit');
    let complaint = '';
    this.child.stderr.on('data', (text: Buffer) => (complaint += text.toString()));
    const { value: url } = await createInterface(this.child.stdout)[Symbol.asyncIterator]().next();
    assert(typeof url === 'string', `Cass did not start: ${complaint}`);

    this.url = url;
    this.live = IDLE;
    this.#socket = new WebSocket(url.replace('http', 'ws'));
    this.#socket.on('message', (data: Buffer) => this.#hear(JSON.parse(data.toString()) as ServerMessage));
    this.#socket.on('error', () => {}).on('close', () => this.news.emit('change'));
    await once(this.#socket, 'open');
  }

  /** Opens the project and the chat, and waits for what the Changes pane would show. */
  async open(): Promise<void> {
    const { root } = await this.call('project.open', { path: this.scratch.root });
    await this.call('chats.list', { project: root });
    this.chat ||= (await this.call('chat.create', { project: root })).id;
    await this.call('chat.open', { chat: this.chat });
    await this.call('changes.list', { chat: this.chat, range: { kind: 'turn' } });
  }

  /** Resolves when the process has gone, and all that it sent has been read. */
  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (!this.#exited) return;
    this.child.kill(signal);
    await this.#exited;
    if (this.#socket?.readyState === WebSocket.OPEN) await once(this.#socket, 'close');
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.start();
    await this.open();
  }

  async call<Name extends RequestName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    const id = ++this.#calls;
    if (name === 'chat.open') this.#snapshots.add(id);
    this.#socket.send(JSON.stringify({ id, name, input }));
    const reply = await this.until(() => this.#replies.get(id));
    this.#replies.delete(id);
    if (!reply.ok) throw new Error(reply.message);
    return reply.value as OutputOf<Name>;
  }

  async until<Value>(read: () => Value | undefined | false): Promise<Value> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const value = read();
      if (value) return value;
      assert.equal(this.#socket.readyState, WebSocket.OPEN, 'Cass has gone');
      await once(this.news, 'change', { signal });
    }
  }

  /** Sends a message, approves what it leads to, and gives the text that the turn ends with. */
  async send(text: string): Promise<string> {
    await this.call('chat.send', { chat: this.chat, text });
    await this.call('chat.open', { chat: this.chat });
    await this.finishTurn();
    const last = [...this.acknowledged.values()].at(-1);
    return last && 'text' in last ? last.text : '';
  }

  async finishTurn(approved = true): Promise<void> {
    for (let answered = ''; ;) {
      await this.until(() => !this.live.busy || this.live.approvals.some(({ id }) => id !== answered));
      if (!this.live.busy) return;
      answered = this.live.approvals.find(({ id }) => id !== answered)?.id ?? '';
      await this.call('chat.answer', { chat: this.chat, approval: answered, answer: { approved } });
    }
  }

  async restore(kind: 'undo' | 'redo'): Promise<void> {
    const { plan } = await this.call('restore.plan', { chat: this.chat, target: { kind } });
    await this.call('restore.apply', { chat: this.chat, plan, decisions: [] });
  }

  /** Checks that nothing shown so far is lost, and that each call has one result or waits for its review. */
  async checkRecords(): Promise<void> {
    const shown = [...this.acknowledged.values()];
    let { records, hasOlder } = await this.call('chat.open', { chat: this.chat });
    while (hasOlder) {
      const older = await this.call('chat.page', { chat: this.chat, before: records[0]?.id ?? '' });
      [records, hasOlder] = [[...older.records, ...records], older.hasOlder];
    }
    const loaded = new Map(records.map((record) => [record.id, record]));
    for (const record of shown)
      assert.deepEqual(loaded.get(record.id), record, 'A record is lost or changed');

    const { review, calls: open } = openStep(records);
    const calls = records.flatMap((record) => (record.type === 'assistant' ? record.calls : []));
    const results = records.flatMap((record) => (record.type === 'result' ? record.call : []));
    const answered = calls.filter((call) => !(review && open.includes(call))).map(({ id }) => id);
    assert.deepEqual(results, answered, 'A call has no result, or two');
  }

  #hear(message: ServerMessage): void {
    if ('reply' in message) {
      this.#replies.set(message.id, message.reply);
      if (this.#snapshots.delete(message.id) && message.reply.ok) {
        const { live, records } = message.reply.value as ChatView;
        this.live = live;
        for (const record of records) this.#acknowledge(record);
      }
    } else {
      for (const event of message.events) {
        if (event.type !== 'chat') continue;
        this.live = applyToLive(this.live, event.change);
        if (event.change.type === 'record') this.#acknowledge(event.change.record);
      }
    }
    this.news.emit('change');
  }

  #acknowledge(record: ChatRecord): void {
    if (!this.acknowledged.has(record.id)) this.acknowledged.set(record.id, record);
  }
}

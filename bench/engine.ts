import assert from 'node:assert/strict';
import { fork, type ChildProcess } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { WebSocket } from 'ws';
import type { ServerMessage } from '#shared/contract/host.ts';
import type { InputOf, OutputOf, Reply, RequestName } from '#shared/contract/index.ts';
import type { ChatRecord } from '#shared/records/index.ts';
import type { ChatChange } from '#shared/views/chat-view.ts';
import { cass, type Call } from './agent.ts';
import type { Figures } from './scenario.ts';
import { addressOf, script, type Stage } from './stage.ts';

/** `cass serve`, driven through the contract as a window would. */
export class ServedEngine {
  readonly figures: Figures = {};
  readonly stalls: Figures = {};
  /** Replies by their number, and changes by their chat. */
  readonly #received = new EventEmitter();
  #requests = 0;
  #server!: ChildProcess;
  #socket!: WebSocket;

  constructor(readonly stage: Stage) {}

  get pid(): number | undefined {
    return this.#server.pid;
  }

  async start(): Promise<void> {
    const { root, env } = this.stage;
    const [, launcher = '', ...args] = cass.window.serve(this.stage, undefined);
    const execArgv = ['--import', new URL('stall-probe.js', import.meta.url).href];
    const server = fork(launcher, [...args, '--full-access'], { cwd: root, env, execArgv, silent: true });
    this.stage.onEnd(() => server.kill() && once(server, 'exit'));
    this.#server = server;
    this.#socket = new WebSocket(await addressOf(server)).on('message', (data: Buffer) => {
      const message = JSON.parse(data.toString()) as ServerMessage;
      if ('id' in message) this.#received.emit(String(message.id), message.reply);
      else
        for (const event of message.events)
          if (event.type === 'chat') this.#received.emit(event.chat, event.change);
    });
    await once(this.#socket, 'open');
  }

  async call<Name extends RequestName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    const id = ++this.#requests;
    this.#socket.send(JSON.stringify({ id, name, input }));
    const [reply] = (await once(this.#received, String(id))) as [Reply];
    if (!reply.ok) throw new Error(`${name}: ${reply.message}`);
    return reply.value as OutputOf<Name>;
  }

  async newChat(): Promise<string> {
    const { root: project } = await this.call('project.open', { path: this.stage.root });
    const { id: chat } = await this.call('chat.create', { project });
    await this.call('chat.open', { chat });
    return chat;
  }

  /** Sends a message, and gives the records of its turn. */
  async turn(input: InputOf<'chat.send'>): Promise<ChatRecord[]> {
    const changes = on(this.#received, input.chat) as AsyncIterable<[ChatChange]>;
    await this.call('chat.send', input);
    const records: ChatRecord[] = [];
    for await (const [change] of changes) {
      if (change.type === 'record') records.push(change.record);
      if (change.type === 'live' && change.patch.busy === false) break;
    }
    assert.equal(records.at(-1)?.type, 'assistant', JSON.stringify(records.at(-1)));
    return records;
  }

  /** Runs a turn of one call, whose result must match. */
  async use(chat: string, call: Call, gives: RegExp): Promise<void> {
    script(this.stage, { calls: [call] });
    const result = (await this.turn({ chat, text: 'Go on.' })).find((record) => record.type === 'result');
    assert.equal(result?.status, 'ok', result?.text);
    assert.match(result.text, gives);
  }

  /** Notes how long `action` takes, and the longest stall of the engine's main thread meanwhile. */
  async time<Result>(label: string, action: () => Promise<Result>): Promise<Result> {
    await this.#probe('watch');
    const startedAt = performance.now();
    const result = await action();
    this.figures[`${label}, ms`] = performance.now() - startedAt;
    this.stalls[`${label}, ms`] = await this.#probe('report');
    return result;
  }

  async #probe(message: 'watch' | 'report'): Promise<number> {
    this.#server.send(message);
    return ((await once(this.#server, 'message')) as [number])[0];
  }
}

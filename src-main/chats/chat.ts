import { join } from 'node:path';
import type { Approval, Question } from '#shared/approvals.ts';
import type { Answer } from '#shared/contract/chats.ts';
import { lesserAccess, type AccessMode } from '#shared/options.ts';
import type { ChatOptions, ChatRecord, Place, QueuedMessage, RecordBody } from '#shared/records/index.ts';
import {
  applyToLive,
  IDLE,
  statusOf,
  type ChatChange,
  type ChatView,
  type LiveState,
} from '#shared/views/chat-view.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { Owner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { redactKeys } from '../settings/keys.ts';
import type { ChatLog } from './log.ts';

const PAGE_SIZE = 150;

/** The reason that work is aborted with when Cass quits, as opposed to when the user stops it. */
export const CLOSING = new Error('Cass is closing.');

/** An open chat: its log, what it is doing now, and the questions that it waits on. */
export class Chat extends Owner {
  readonly id: string;
  readonly engine: Engine;
  live: LiveState;
  /** What a sub-agent is told beyond the usual prompt, and the only tools that it gets. */
  role?: { prompt: string; tools?: string[] };
  #sequence = 0;
  #work?: { controller: AbortController; done: Promise<void> };
  readonly #waiting = new Map<string, (answer: Answer) => void>();

  constructor(
    /** Where the chat works: the opened folder, or a worktree of it. */
    readonly project: Project,
    readonly log: ChatLog,
    public options: ChatOptions,
    /** Set for a sub-agent. */
    readonly parent?: Chat,
  ) {
    super();
    this.id = log.header.id;
    this.engine = project.engine;
    this.live = { ...IDLE, queue: log.queue };
    this.onClose(() => log.close());
  }

  /** The chat that the user talks to. A sub-agent's questions and checkpoints go there. */
  get top(): Chat {
    return this.parent?.top ?? this;
  }

  /** The rights in force: plan mode only reads, and a sub-agent never has more than its parent. */
  get access(): AccessMode {
    const own = this.options.plan ? 'read-only' : this.options.mode;
    return this.parent ? lesserAccess(own, this.parent.access) : own;
  }

  /** Where long output is kept whole. */
  get outputFolder(): string {
    return join(this.project.origin.stateFolder, 'output', this.id);
  }

  /** The records from the first to the head. */
  get branch(): readonly ChatRecord[] {
    return this.log.branch;
  }

  append<Body extends RecordBody>(body: Body, id?: string): Body & Place {
    const { title, saved } = this.log;
    const record = this.log.append(this.#withoutKeys(body), id);
    this.publish({ type: 'record', record });
    if (title !== this.log.title || saved !== this.log.saved) this.#publishDetails();
    return record;
  }

  warnOnce(text: string): void {
    const warned = this.branch.some((record) => record.type === 'notice' && record.text === text);
    if (!warned) this.append({ type: 'notice', level: 'warning', text });
  }

  /** Makes `target` the newest record of the current branch. What followed it stays in the tree. */
  moveHead(target: string | null): void {
    this.log.set({ type: 'head', target });
    this.publish({ type: 'branch', ...this.page() });
  }

  rename(text: string): void {
    this.log.set({ type: 'title', text });
    this.#publishDetails();
  }

  configure(patch: Partial<ChatOptions>): void {
    this.options = { ...this.options, ...patch };
    this.log.set({ type: 'options', options: this.options });
    this.#publishDetails();
  }

  setQueue(messages: QueuedMessage[]): void {
    this.log.set(this.#withoutKeys({ type: 'queue', messages }));
    this.update({ queue: this.log.queue });
  }

  /** One line both adds a message and takes it off the queue, so a crash neither loses nor repeats it. */
  takeQueue(): void {
    const { queue } = this.log;
    if (queue.length === 0) return;
    this.update({ queue: [] });
    for (const { id, ...message } of queue) this.append({ type: 'user', ...message }, id);
  }

  publish(given: ChatChange): void {
    const change = given.type === 'output' ? this.#withoutKeys(given) : given;
    const before = statusOf(this.live);
    this.live = applyToLive(this.live, change);
    this.engine.emit({ type: 'chat', chat: this.id, sequence: ++this.#sequence, change });
    if (statusOf(this.live) !== before) this.engine.invalidate('chats.list', this.project.origin.root);
  }

  update(patch: Partial<LiveState>): void {
    this.publish({ type: 'live', patch });
  }

  assertIdle(): void {
    if (this.#work)
      throw new UserError('This chat is still working. Wait for it to finish, or stop it first.');
  }

  /** Runs the one thing that the chat may do at a time. Stop aborts its signal. */
  async work<Result>(task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.assertIdle();
    const controller = new AbortController();
    let finish = (): void => {};
    this.#work = { controller, done: new Promise((resolve) => (finish = resolve)) };
    this.update({ busy: true });
    try {
      return await task(controller.signal);
    } finally {
      this.#work = undefined;
      this.update({ busy: false, activity: null, text: '', reasoning: '', outputs: {} });
      finish();
    }
  }

  /** Resolves when the work that is running has ended, with whether it was stopped. */
  async whenDone(): Promise<boolean> {
    const work = this.#work;
    await work?.done;
    return work?.controller.signal.aborted ?? false;
  }

  /** Resolves when no work is running. */
  async idle(): Promise<void> {
    while (this.#work) await this.#work.done;
  }

  /** Resolves when the work that was running has ended. */
  async cancel(reason?: Error): Promise<void> {
    this.#work?.controller.abort(reason);
    await this.#work?.done;
  }

  /** Waits for the user. With nobody there, `--yes` answers. Rejects when `signal` aborts. */
  async ask(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    if (!this.engine.interactive) return { approved: this.engine.flags.yes ?? false };

    const { top } = this;
    const approval: Approval = { ...question, id: newId(), subAgent: this.parent && this.log.title };
    let onAbort = (): void => {};
    try {
      return await new Promise<Answer>((resolve, reject) => {
        onAbort = () => reject(signal.reason as Error);
        signal.addEventListener('abort', onAbort);
        top.#waiting.set(approval.id, resolve);
        top.update({ approvals: [...top.live.approvals, approval] });
        top.notify(question.kind === 'review' ? 'A change is ready for review.' : question.title);
      });
    } finally {
      signal.removeEventListener('abort', onAbort);
      top.#waiting.delete(approval.id);
      top.update({ approvals: top.live.approvals.filter(({ id }) => id !== approval.id) });
    }
  }

  answer(approval: string, answer: Answer): void {
    const resolve = this.#waiting.get(approval);
    if (!resolve) throw new UserError('That request is no longer waiting for an answer.');
    resolve(answer);
  }

  notify(body: string): void {
    const project = this.project.origin.root;
    this.engine.emit({ type: 'notify', title: this.log.title, body, project, chat: this.id });
  }

  /** The newest page of the branch, the page before record `before`, or all of it back to `through`. */
  page(before?: string, through?: string): Pick<ChatView, 'records' | 'hasOlder'> {
    const indexOf = (id: string): number =>
      Math.max(
        0,
        this.branch.findLastIndex((record) => record.id === id),
      );
    const end = before === undefined ? this.branch.length : indexOf(before);
    let start = through === undefined ? Math.max(0, end - PAGE_SIZE) : indexOf(through);
    // A result is shown on its call's row, so a page starts at a message.
    while (start > 0 && !['user', 'assistant'].includes(this.branch[start]?.type ?? '')) start--;
    return { records: this.branch.slice(start, end), hasOlder: start > 0 };
  }

  snapshot(): ChatView {
    const { header, title, saved } = this.log;
    return {
      id: this.id,
      sequence: this.#sequence,
      project: header.project,
      worktree: header.worktree,
      title,
      saved,
      options: this.options,
      live: this.live,
      ...this.page(),
    };
  }

  override async close(): Promise<void> {
    await this.cancel(CLOSING);
    await super.close();
  }

  #withoutKeys<Body>(body: Body): Body {
    const json = JSON.stringify(body);
    const redacted = redactKeys(this.engine, json);
    return redacted === json ? body : (JSON.parse(redacted) as Body);
  }

  #publishDetails(): void {
    this.publish({ type: 'details', title: this.log.title, saved: this.log.saved, options: this.options });
    this.engine.invalidate('chats.list', this.project.origin.root);
  }
}

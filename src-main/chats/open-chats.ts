import { existsSync, readFileSync, statSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import type { ChatSummary } from '#shared/contract/chats.ts';
import { LOG_VERSION, type ChatHeader, type ChatOptions } from '#shared/records/index.ts';
import { openStep } from '#shared/views/calls.ts';
import { statusOf } from '#shared/views/chat-view.ts';
import { count } from '#shared/words.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import { projectAt, type Project } from '../core/project.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { chatFile, findChatFile } from './chat-files.ts';
import { chatIndexOf } from './chat-index.ts';
import { Chat } from './chat.ts';
import { settleCalls } from './interrupted.ts';
import { LogFile } from './log-file.ts';
import { readLog, readLongLog, type LogContents } from './log-reader.ts';
import { ChatLog } from './log.ts';

/** A shorter log is read within a frame or two. */
const LONG_LOG_BYTES = 2 ** 20;

interface NewChat {
  options?: Partial<ChatOptions>;
  /** Makes the chat a sub-agent, which works where its parent does. */
  parent?: Chat;
  worktree?: string;
}

/** The chats that this process owns. */
class OpenChats {
  readonly #open = new Map<string, Chat>();
  /** The projects listed so far, by state folder: the only clue to a chat whose header is damaged. */
  readonly #listed = new Map<string, Project>();
  readonly #loading = new Map<string, Promise<void>>();

  constructor(private readonly engine: Engine) {}

  get all(): Chat[] {
    return [...this.#open.values()];
  }

  create(
    { origin }: Project,
    { options, parent, worktree = parent?.log.header.worktree }: NewChat = {},
  ): Chat {
    const id = newId();
    const file = new LogFile(chatFile(origin.stateFolder, id, parent ? 'subAgent' : 'chat'));
    const log = new ChatLog(file, { ...headerFor(id, origin), worktree, parent: parent?.id });
    const chat = this.#adopt(log, parent);
    chat.configure(options ?? {});
    return chat;
  }

  open(id: string): Chat {
    return this.#open.get(id) ?? this.#load(id);
  }

  /** Opens a long chat without blocking. Undefined when `open` is quick. It leaves failures for `open` to report. */
  preload(id: string): Promise<void> | undefined {
    if (this.#loading.has(id)) return this.#loading.get(id);
    const path = this.#open.has(id) ? undefined : findChatFile(this.engine, id)?.path;
    if (!path || statSync(path).size < LONG_LOG_BYTES) return undefined;
    const loading = readFile(path)
      .then(async (bytes) => {
        const contents = await readLongLog(bytes);
        if (!this.#open.has(id) && !this.engine.closed) this.#load(id, { bytes, contents });
      })
      .catch(() => {})
      .finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }

  async list({ origin }: Project): Promise<ChatSummary[]> {
    this.#listed.set(origin.stateFolder, origin);
    const open = this.all.filter(
      ({ project, log }) => project.origin === origin && log.saved && !log.header.parent,
    );
    const closed = await chatIndexOf(origin).list(new Set(open.map(({ id }) => id)));
    return [
      ...open.map(({ id, log, live, branch }) => ({
        id,
        title: log.title,
        updatedAt: branch.at(-1)?.at ?? log.header.at,
        status: statusOf(live),
        worktree: log.header.worktree,
      })),
      ...closed.map(({ size: _size, ...entry }) => ({ ...entry, status: 'idle' as const })),
    ].sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** Removes the chat with its saved output and its sub-agents. */
  async delete(chat: Chat): Promise<void> {
    await chat.close();
    for (const record of chat.log.records.values()) {
      const child = 'child' in record && record.child;
      if (child && findChatFile(this.engine, child)) await this.delete(this.open(child));
    }
    await rm(chat.log.file.path, { force: true });
    await rm(chat.outputFolder, { recursive: true, force: true });
    this.engine.invalidate('chats.list', chat.project.origin.root);
  }

  /** `early` was read without the lock, so it holds only if nothing was appended since. */
  #load(id: string, early?: { bytes: Buffer; contents: LogContents }): Chat {
    const found = findChatFile(this.engine, id);
    if (!found) throw new UserError(`There is no chat ${id}. \`cass --resume\` lists a folder's chats.`);
    const file = new LogFile(found.path);
    file.lock();
    try {
      const current = early?.bytes.length === statSync(found.path).size ? early : undefined;
      const bytes = current?.bytes ?? readFileSync(found.path);
      const { header, lines, damaged } = current?.contents ?? readLog(bytes);
      if (bytes.at(-1) !== 0x0a) file.queue('\n');
      const log = new ChatLog(file, { ...(header ?? this.#lostHeader(id, found.stateFolder)), id }, lines);
      const chat = this.#adopt(log);
      if (log.header.parent || !openStep(chat.branch).review) settleCalls(chat, 'interrupted');
      if (damaged > 0)
        chat.warnOnce(
          `Skipped ${count(damaged, 'damaged line')} in ${file.path}. The rest of the chat is whole.`,
        );
      return chat;
    } catch (error) {
      file.close();
      throw error;
    }
  }

  #lostHeader(id: string, stateFolder: string): ChatHeader {
    const project = this.#listed.get(stateFolder);
    if (project) return headerFor(id, project);
    throw new UserError(`The first line of chat ${id} is damaged. Open it from its project's chat list.`);
  }

  #adopt(log: ChatLog, parent?: Chat): Chat {
    const { worktree } = log.header;
    const origin = projectAt(this.engine, log.header.project);
    const project = worktree && existsSync(worktree) ? projectAt(this.engine, worktree, origin) : origin;
    const options = this.#startingOptions(log.options);
    // With its worktree gone, a chat must not carry on in the user's own folder unnoticed.
    if (worktree && project === origin) options.mode = 'read-only';

    const chat = new Chat(project, log, options, parent);
    this.#open.set(chat.id, chat);
    const disown = (parent ?? project).onClose(() => chat.close());
    chat.onClose(() => {
      disown();
      this.#open.delete(chat.id);
    });
    return chat;
  }

  /** Flags beat what a chat stored, and a headless run has only the rights that its flags give. */
  #startingOptions(stored?: ChatOptions): ChatOptions {
    const { flags, interactive } = this.engine;
    const { defaultMode, defaultEffort } = preferencesOf(this.engine);
    return {
      model: (flags.model ?? flags.baseUrl) ? undefined : stored?.model,
      effort: stored?.effort ?? defaultEffort,
      mode: flags.mode ?? (interactive ? (stored?.mode ?? defaultMode) : 'read-only'),
      plan: flags.plan || (interactive && stored?.plan) || false,
    };
  }
}

export const chatsOf = perOwner((engine: Engine) => new OpenChats(engine));

function headerFor(id: string, project: Project): ChatHeader {
  return { type: 'header', version: LOG_VERSION, id, at: Date.now(), project: project.root };
}

import { basename } from 'node:path';
import type { chatRequests } from '#shared/contract/chats.ts';
import { openStep } from '#shared/views/calls.ts';
import { oneLine } from '#shared/words.ts';
import { checkAnswer } from '../agent/review.ts';
import { continueTurn } from '../agent/turn.ts';
import { exportMarkdown } from '../chats/export.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { findInChat, searchChats } from '../chats/search.ts';
import { submit } from '../commands/input.ts';
import { commandsFor, complete } from '../commands/registry.ts';
import { forgetDraft } from '../composer/saved-input.ts';
import { UserError } from '../core/errors.ts';
import { currentGitBranch } from '../workspace/git.ts';
import { decodeText } from '../workspace/text.ts';
import { releaseWorktree } from '../worktrees/remove.ts';
import type { Handlers } from './handlers.ts';
import { startServices } from './services.ts';
import { viewersOf } from '../chats/viewers.ts';

export const chatHandlers: Handlers<typeof chatRequests> = {
  async 'project.open'({ path }, caller) {
    const project = caller.project(path);
    // The window shows first.
    setImmediate(() => startServices(project));
    const { root } = project;
    return { root, name: basename(root) || root, gitBranch: await currentGitBranch(root) };
  },

  'chats.list': ({ project }, caller) => chatsOf(caller.engine).list(caller.project(project)),
  'chats.search': ({ project, query }, caller) => searchChats(caller.project(project), query),

  'chat.create': ({ project }, caller) => ({ id: chatsOf(caller.engine).create(caller.project(project)).id }),
  'chat.open'({ chat: id }, caller) {
    const chat = caller.chat(id);
    if (!chat.live.busy && openStep(chat.branch).review) void continueTurn(chat);
    caller.watch(chat);
    return chat.snapshot();
  },
  'chat.close': ({ chat }, caller) => caller.unwatch(chat),
  'chat.page': ({ chat, before, through }, caller) => caller.chat(chat).page(before, through),
  'chat.find': ({ chat, query }, caller) => findInChat(caller.chat(chat).branch, query),
  async 'chat.rename'({ chat: id, title }, caller) {
    if (!title.trim())
      throw new UserError('A chat needs a name. Type one, or press Esc to keep the old name.');
    const chat = caller.chat(id);
    chat.rename(oneLine(title, 200));
    void viewersOf(caller.engine).release(chat);
  },
  async 'chat.delete'({ chat: id }, caller) {
    const chat = caller.chat(id);
    await releaseWorktree(chat);
    await chatsOf(caller.engine).delete(chat);
    forgetDraft(chat);
  },
  'chat.export'({ chat: id }, caller) {
    const chat = caller.chat(id);
    void viewersOf(caller.engine).release(chat);
    return exportMarkdown(chat);
  },
  'chat.configure': ({ chat, options }, caller) => caller.chat(chat).configure(options),

  async 'chat.send'({ chat, ...input }, caller) {
    const { action } = await submit(caller.chat(chat), input);
    return { action };
  },
  'chat.continue'({ chat: id }, caller) {
    const chat = caller.chat(id);
    if (!chat.live.busy && !chat.log.header.parent) void continueTurn(chat);
  },
  'chat.cancel': ({ chat }, caller) => caller.chat(chat).cancel(),
  'chat.editQueued'({ chat: chatId, id, text }, caller) {
    const chat = caller.chat(chatId);
    const { queue } = chat.live;
    const queued = queue.find((message) => message.id === id);
    if (!queued) throw new UserError('The model has already taken that message. Send another to correct it.');
    const index = queue.indexOf(queued);
    chat.setQueue(text === null ? queue.toSpliced(index, 1) : queue.with(index, { ...queued, text }));
  },
  async 'chat.answer'({ chat: id, approval, answer }, caller) {
    const chat = caller.chat(id);
    await checkAnswer(chat, approval, answer);
    chat.answer(approval, answer);
  },

  'commands.list': ({ chat }, caller) =>
    commandsFor(caller.chat(chat)).map(({ name, usage, summary }) => ({ name, usage, summary })),
  'commands.complete': ({ chat, line }, caller) => complete(caller.chat(chat), line),

  'blob.text': async ({ blob }, { engine }) => decodeText(await engine.blobs.get(blob)),
  'blob.base64': async ({ blob }, { engine }) => (await engine.blobs.get(blob)).toString('base64'),
};

import type { Chat } from './chat.ts';
import type { Engine } from '../core/engine.ts';
import { perOwner } from '../core/owner.ts';

/** Closes a chat once it is idle and no view shows it, which frees its memory and its lock. */
class Viewers {
  readonly #viewers = new WeakMap<Chat, Set<object>>();

  add(chat: Chat, viewer: object): void {
    this.#viewers.set(chat, (this.#viewers.get(chat) ?? new Set()).add(viewer));
  }

  remove(chat: Chat, viewer: object): void {
    this.#viewers.get(chat)?.delete(viewer);
    void this.release(chat);
  }

  async release(chat: Chat): Promise<void> {
    await chat.idle();
    const { busy, approvals } = chat.live;
    // An unsaved chat or a waiting question exists nowhere else, and a running sub-agent is its parent's to close.
    const needed = !chat.log.saved || busy || approvals.length > 0 || chat.parent !== undefined;
    if (!needed && !this.#viewers.get(chat)?.size) await chat.close();
  }
}

export const viewersOf = perOwner((_engine: Engine) => new Viewers());

import * as z from 'zod';
import type { hostRequests } from '#shared/contract/host.ts';
import { requests, type EngineEvent, type Reply, type RequestName } from '#shared/contract/index.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import type { Engine } from '../core/engine.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { projectAt } from '../core/project.ts';
import { redactKeys } from '../settings/keys.ts';
import { changesHandlers } from './changes.ts';
import { chatHandlers } from './chats.ts';
import { composerHandlers } from './composer.ts';
import { contextHandlers } from './context.ts';
import { diagnosticsHandlers } from './diagnostics.ts';
import { EventBatcher } from './event-batcher.ts';
import type { Caller, Handlers } from './handlers.ts';
import { mcpHandlers } from './mcp.ts';
import { permissionsHandlers } from './permissions.ts';
import { planningHandlers } from './planning.ts';
import { settingsHandlers } from './settings.ts';
import { tasksHandlers } from './tasks.ts';
import { timelineHandlers } from './timeline.ts';
import { usageHandlers } from './usage.ts';
import { viewersOf } from '../chats/viewers.ts';
import { worktreesHandlers } from './worktrees.ts';

export interface Connection {
  /** Never rejects: a failure comes back as data. */
  request(name: string, input: unknown): Promise<Reply>;
  close(): void;
}

/** Links one view to the engine. The host carries requests in and events out. */
export function connect(
  engine: Engine,
  hostHandlers: Handlers<typeof hostRequests>,
  send: (events: EngineEvent[]) => void,
): Connection {
  const handlers: Handlers<typeof requests> = {
    ...hostHandlers,
    ...chatHandlers,
    ...composerHandlers,
    ...changesHandlers,
    ...timelineHandlers,
    ...settingsHandlers,
    ...permissionsHandlers,
    ...contextHandlers,
    ...planningHandlers,
    ...tasksHandlers,
    ...mcpHandlers,
    ...diagnosticsHandlers,
    ...usageHandlers,
    ...worktreesHandlers,
  };
  const watched = new Map<string, Chat>();
  let closed = false;
  const viewers = viewersOf(engine);
  const batcher = new EventBatcher(send);
  const stopListening = engine.listen((event) => {
    if (event.type !== 'chat' || watched.has(event.chat)) batcher.add(event);
  });

  const caller: Caller = {
    engine,
    chat: (id) => chatsOf(engine).open(id),
    project: (root) => projectAt(engine, root),
    watch(chat) {
      // The snapshot that follows must not overtake older changes.
      batcher.flush();
      watched.set(chat.id, chat);
      viewers.add(chat, caller);
      // The view may have left while a long chat was loading.
      if (closed) caller.unwatch(chat.id);
    },
    unwatch(id) {
      const chat = watched.get(id);
      watched.delete(id);
      if (chat) viewers.remove(chat, caller);
    },
  };

  async function answer(name: string, given: unknown): Promise<unknown> {
    if (!Object.hasOwn(requests, name)) throw new UserError(`There is no request "${name}".`);
    const input = requests[name as RequestName].input.safeParse(given);
    if (!input.success) throw new UserError(`Bad input for ${name}.\n${z.prettifyError(input.error)}`);
    const { chat } = input.data as { chat?: string };
    const loading = chat === undefined ? undefined : chatsOf(engine).preload(chat);
    if (loading) await loading;
    return handlers[name as RequestName](input.data as never, caller);
  }

  return {
    request: (name, input) =>
      answer(name, input).then(
        (value): Reply => ({ ok: true, value }),
        (error: unknown): Reply => ({ ok: false, message: redactKeys(engine, messageOf(error)) }),
      ),
    close() {
      closed = true;
      stopListening();
      batcher.discard();
      for (const id of watched.keys()) caller.unwatch(id);
    },
  };
}

import type { InputOf, OutputOf, RequestName } from '#shared/contract/index.ts';
import type { Chat } from '../chats/chat.ts';
import type { Engine } from '../core/engine.ts';
import type { Project } from '../core/project.ts';

/** One view's link to the engine. */
export interface Caller {
  engine: Engine;
  chat(id: string): Chat;
  project(root: string): Project;
  /** Starts or stops sending this view a chat's changes. */
  watch(chat: Chat): void;
  unwatch(id: string): void;
}

/** The answers to one part of the contract: `Handlers<typeof chatRequests>`. */
export type Handlers<Requests> = {
  [Name in keyof Requests & RequestName]: (
    input: InputOf<Name>,
    caller: Caller,
  ) => OutputOf<Name> | Promise<OutputOf<Name>>;
};

import type * as z from 'zod';
import type { ViewAction } from '../actions.ts';
import type { ChatChange } from '../views/chat-view.ts';
import { changesRequests } from './changes.ts';
import { chatRequests } from './chats.ts';
import { composerRequests } from './composer.ts';
import { contextRequests } from './context.ts';
import { diagnosticsRequests } from './diagnostics.ts';
import { hostRequests } from './host.ts';
import { mcpRequests } from './mcp.ts';
import { permissionsRequests } from './permissions.ts';
import { planningRequests } from './planning.ts';
import { settingsRequests } from './settings.ts';
import { tasksRequests } from './tasks.ts';
import { timelineRequests } from './timeline.ts';
import { usageRequests } from './usage.ts';
import { worktreesRequests } from './worktrees.ts';

export const requests = {
  ...hostRequests,
  ...chatRequests,
  ...composerRequests,
  ...changesRequests,
  ...timelineRequests,
  ...settingsRequests,
  ...permissionsRequests,
  ...contextRequests,
  ...planningRequests,
  ...tasksRequests,
  ...mcpRequests,
  ...diagnosticsRequests,
  ...usageRequests,
  ...worktreesRequests,
};

export type RequestName = keyof typeof requests;
export type InputOf<Name extends RequestName> = z.infer<(typeof requests)[Name]['input']>;
export type OutputOf<Name extends RequestName> = ReturnType<NonNullable<(typeof requests)[Name]['output']>>;

/** Errors travel as data, since neither IPC nor JSON carries an `Error`. */
export type Reply = { ok: true; value: unknown } | { ok: false; message: string };

export type EngineEvent =
  | { type: 'chat'; chat: string; sequence: number; change: ChatChange }
  /** An earlier answer to `request` is out of date: for the chat or project `scope`, or else for all. */
  | { type: 'stale'; request: RequestName; scope?: string }
  /** Something that the user should hear of even when looking elsewhere. */
  | { type: 'notify'; title: string; body: string; project: string; chat?: string }
  /** Sent by a host to one window. */
  | { type: 'action'; action: ViewAction };

/** How a view reaches the engine: over IPC in Electron, over a WebSocket in a browser. */
export interface Bridge {
  request(name: RequestName, input: unknown): Promise<Reply>;
  /** Events come in batches, one a frame at most. */
  onEvents(listener: (events: EngineEvent[]) => void): void;
  /** After a link that dropped comes back, a view must open its chats again. */
  onConnection?(listener: (connected: boolean) => void): void;
  /** Where a dropped file lies on disk. Only Electron knows. */
  pathOf?(file: File): string;
}

/** Replies come as JSON, since Electron copies a large object into the page several times slower than it parses. */
export interface DesktopBridge extends Omit<Bridge, 'request'> {
  request(name: RequestName, input: unknown): Promise<string>;
}

import * as z from 'zod';
import { chat, project, request } from './define.ts';

export type WorktreeStatus =
  /** The chat works in the opened folder. `available` when that is in a git repository. */
  | { state: 'none'; available: boolean }
  | {
      state: 'active';
      branch: string;
      path: string;
      /** How many files differ from what the opened folder has been given. */
      unmerged: number;
      /** The project's set-up command, until it has run well. */
      pendingSetup?: string;
    }
  /** `keptOn` is the branch that holds its work, if it had any that was not merged. */
  | { state: 'removed'; keptOn?: string };

export const worktreesRequests = {
  'worktree.status': request({ chat }).returns<WorktreeStatus>(),
  /** Starts a chat in a new worktree, with the options of chat `like`. Its set-up goes on in that chat. */
  'worktree.create': request({ project, like: chat.optional() }).returns<{ chat: string }>(),
  'worktree.setUp': request({ chat }),
  /** Writes nothing. Show the plan with the `preview-restore` action. */
  'worktree.planMerge': request({ chat }).returns<{ plan: string }>(),
  /** Refuses if there is unmerged work, unless `evenUnmerged`. Closes the chat. */
  'worktree.remove': request({ chat, evenUnmerged: z.boolean() }).returns<{ keptOn?: string }>(),
};

import type { permissionsRequests } from '#shared/contract/permissions.ts';
import {
  confirmFullAccess,
  isFullAccessConfirmed,
  removeRule,
  rulesOf,
  saveRule,
} from '../permissions/rules.ts';
import { sandboxProblem } from '../permissions/sandbox/confinement.ts';
import type { Handlers } from './handlers.ts';

export const permissionsHandlers: Handlers<typeof permissionsRequests> = {
  'permissions.get': (input, caller) => {
    const chat = caller.chat(input.chat);
    return { rules: rulesOf(chat), fullAccessConfirmed: isFullAccessConfirmed(chat.project) };
  },
  'permissions.saveRule': ({ chat, rule, replaced }, caller) => saveRule(caller.chat(chat), rule, replaced),
  'permissions.removeRule': ({ chat, rule }, caller) => removeRule(caller.chat(chat), rule),
  'permissions.confirmFullAccess': ({ project }, caller) => confirmFullAccess(caller.project(project)),
  'permissions.sandbox': async (_input, { engine }) => ({
    problem: await sandboxProblem(engine),
    forced: engine.flags.sandbox ?? false,
  }),
};

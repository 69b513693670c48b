import type { changesRequests } from '#shared/contract/changes.ts';
import { commitFiles, suggestMessage } from '../changes/commit.ts';
import { textsOf } from '../changes/describe.ts';
import { listChanges, netChangeOf } from '../changes/net-diff.ts';
import { findPlan } from '../changes/plan.ts';
import { planRestore, revert, versionTag } from '../changes/restore.ts';
import type { Handlers } from './handlers.ts';

export const changesHandlers: Handlers<typeof changesRequests> = {
  'changes.list': ({ chat, range }, caller) => listChanges(caller.chat(chat), range),
  async 'changes.file'({ chat, range, path }, caller) {
    const { change } = await netChangeOf(caller.chat(chat), range, path);
    return { ...(await textsOf(change)), version: versionTag(change) };
  },
  'changes.revert': ({ chat, range, path, part }, caller) => revert(caller.chat(chat), range, path, part),
  'changes.suggestMessage': ({ chat, paths }, caller) => suggestMessage(caller.chat(chat), paths),
  'changes.commit': async ({ chat, paths, message }, caller) => ({
    commit: await commitFiles(caller.chat(chat), paths, message),
  }),

  'restore.plan': async ({ chat, target }, caller) => ({
    plan: await planRestore(caller.chat(chat), target),
  }),
  'restore.preview': ({ chat, plan }, caller) => findPlan(caller.chat(chat), plan).preview(),
  'restore.file': ({ chat, plan, path }, caller) => findPlan(caller.chat(chat), plan).texts(path),
  'restore.apply': async ({ chat, plan, decisions }, caller) => ({
    written: await findPlan(caller.chat(chat), plan).apply(decisions),
  }),
};

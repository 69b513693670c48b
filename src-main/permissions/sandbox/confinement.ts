import type { Chat } from '../../chats/chat.ts';
import type { Engine } from '../../core/engine.ts';
import { perOwner } from '../../core/owner.ts';
import { preferencesOf } from '../../settings/preferences.ts';
import type { Confinement } from '../judge-command.ts';

/** Calls that were permitted only because they would be confined. They are, even if the switch flips meanwhile. */
const confinedCalls = perOwner((_chat: Chat) => new WeakSet<object>());

const problemOf = perOwner((_engine: Engine): { found?: Promise<string | undefined> } => ({}));

/** The switch is for workspace-edit. `--sandbox` holds in full-access too. */
function wantsSandbox(chat: Chat): boolean {
  return chat.engine.flags.sandbox ?? (chat.access !== 'full-access' && preferencesOf(chat.engine).sandbox);
}

/** Why no sandbox works on this machine, if none does. A failure is tried again, as the user may fix it. */
export async function sandboxProblem(engine: Engine): Promise<string | undefined> {
  const state = problemOf(engine);
  const problem = await (state.found ??= import('./sandbox.ts').then(({ probeSandbox }) =>
    probeSandbox(engine),
  ));
  if (problem) state.found = undefined;
  return problem;
}

export async function planConfinement(
  chat: Chat,
  call: object,
  outsideSandbox = false,
): Promise<Confinement> {
  if (confinedCalls(chat).has(call)) return 'sandbox';
  if (!wantsSandbox(chat)) return 'none';
  if (await sandboxProblem(chat.engine)) return chat.access === 'full-access' ? 'escape' : 'none';
  if (outsideSandbox) return 'escape';
  confinedCalls(chat).add(call);
  return 'sandbox';
}

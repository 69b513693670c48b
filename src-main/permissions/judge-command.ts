import type { Rule } from '#shared/rules.ts';
import type { Chat } from '../chats/chat.ts';
import { pacer } from '../core/pace.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { checkCommand } from '../workspace/processes/invocation.ts';
import { harmOf, mayDoHarm } from './command-line/destructive.ts';
import { patternForbids, wordsOfPattern, type Match } from './command-line/patterns.ts';
import { parseScript } from './command-line/script.ts';
import type { Word } from './command-line/words.ts';
import { possibleCommands, type PossibleCommands } from './command-line/wrappers.ts';
import { rulesOf } from './rules.ts';
import { ALLOW, ask, deny, deniedByRule, type Verdict } from './verdict.ts';

/** Where a command would run. `escape` is outside a sandbox that is switched on. */
export type Confinement = 'none' | 'sandbox' | 'escape';

/** Judges every part of a command line. The strictest verdict wins. */
export async function judgeCommand(chat: Chat, line: string, confinement: Confinement): Promise<Verdict> {
  checkCommand(line);
  const rules = rulesOf(chat);
  const guards = rules.filter(({ verdict }) => verdict !== 'allow');
  const fullAccess = chat.access === 'full-access';
  const confirmsHarm = !fullAccess || preferencesOf(chat.engine).confirmDestructive;
  const runsFreely = confinement === 'sandbox' || (fullAccess && confinement === 'none');
  if (runsFreely && guards.length === 0 && !(confirmsHarm && mayDoHarm(line))) return ALLOW;

  const script = await parseScript(line);
  const possible = await possibleCommands(line, script);
  const matches: { rule: Rule; match: Match }[] = [];
  for (const rule of guards) matches.push({ rule, match: await matchOf(rule, possible) });
  const denial = matches.find(({ rule, match }) => rule.verdict === 'deny' && match === 'yes');
  if (denial) return deniedByRule(denial.rule);

  const title = confinement === 'escape' ? 'Run a command outside the sandbox' : 'Run a command';
  const question = { title, detail: line };
  const harm = confirmsHarm && (await firstHarm(possible.commands));
  if (harm) return ask({ ...question, reason: harm, destructive: true });

  const guard =
    matches.find(({ match }) => match === 'yes') ?? matches.find(({ match }) => match === 'maybe');
  if (guard) {
    const doubt = `Cass cannot tell whether the rule "${guard.rule.pattern}" applies to it.`;
    // `--yes` must not carry a command past a deny rule.
    if (guard.rule.verdict === 'deny' && !chat.engine.interactive)
      return deny(`${doubt} Write the command out plainly.`);
    return ask({
      ...question,
      reason: guard.match === 'yes' ? `The rule "${guard.rule.pattern}" says to ask.` : doubt,
    });
  }
  // No rule covers this: a sandboxed command could first have changed what the allowed one does.
  if (confinement === 'escape')
    return ask({ ...question, reason: 'It would have the network and all your files.' });
  if (runsFreely) return ALLOW;

  const { gapInRules } = await import('./command-line/coverage.ts');
  const allowed = rules
    .filter(({ verdict }) => verdict === 'allow')
    .map(({ pattern }) => wordsOfPattern(pattern));
  const gap = gapInRules(
    chat,
    script,
    allowed.filter((words) => words !== undefined),
  );
  return gap ? ask({ ...question, ...gap }) : ALLOW;
}

async function firstHarm(commands: Word[][]): Promise<string | undefined> {
  const pause = pacer();
  for (const words of commands) {
    const harm = harmOf(words.map(({ text }) => text));
    if (harm) return harm;
    await pause();
  }
  return undefined;
}

async function matchOf({ pattern }: Rule, { commands, complete }: PossibleCommands): Promise<Match> {
  const words = wordsOfPattern(pattern);
  if (!words || pattern.startsWith('mcp_')) return 'no';
  let doubtful = !complete;
  const pause = pacer();
  for (const command of commands) {
    const match = patternForbids(words, command);
    if (match === 'yes') return match;
    doubtful ||= match === 'maybe';
    await pause();
  }
  return doubtful ? 'maybe' : 'no';
}

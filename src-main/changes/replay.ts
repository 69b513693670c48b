import {
  isRegular,
  same,
  versionOf,
  type Transition,
  type Version,
} from '../workspace/checkpoints/version.ts';
import { mergeThreeWay } from '../workspace/diff.ts';

export interface Replayed {
  status: 'clean' | 'merged' | 'conflict';
  /** In a conflict, the file as the last transition leaves it, whatever it holds now. */
  result: Version | null;
  /** A conflict in text, with both sides between markers. */
  marked?: Buffer;
}

/** Each file's transitions in order. Those that follow on from each other become one, or cancel out. */
export function chainsOf(transitions: Transition[]): Map<string, Transition[]> {
  const chains = new Map<string, Transition[]>();
  for (const transition of transitions) {
    const chain = chains.get(transition.path) ?? [];
    const last = chain.at(-1);
    const joined = last && same(last.after, transition.before);
    const next = joined ? { ...transition, before: last.before } : transition;
    if (joined) chain.pop();
    if (!same(next.before, next.after)) chain.push(next);
    chains.set(transition.path, chain);
  }
  return new Map([...chains].filter(([, chain]) => chain.length > 0));
}

/** Applies one file's transitions to `current`, and keeps whatever else was changed before or between them. */
export async function replay(current: Version | null, chain: Transition[]): Promise<Replayed> {
  const target = chain.at(-1)?.after ?? null;
  let [version, clean, hasMarkers] = [current, true, false];
  for (const { before, after } of chain) {
    if (same(version, before) || same(version, after)) {
      version = after;
    } else if (isRegular(version) && isRegular(after) && (before === null || isRegular(before))) {
      const ours = await version.load();
      const merged = await mergeThreeWay((await before?.load()) ?? null, ours, await after.load());
      const content = merged.content ?? ours;
      version = versionOf(content, version.mode === before?.mode ? after.mode : version.mode);
      clean &&= merged.clean;
      hasMarkers ||= !merged.clean && !content.equals(ours);
    } else {
      clean = false;
    }
  }
  if (clean) return { status: same(version, target) ? 'clean' : 'merged', result: version };
  return { status: 'conflict', result: target, marked: hasMarkers ? await version?.load() : undefined };
}

import type { Chat } from '../chats/chat.ts';
import { resolvePath } from '../workspace/paths.ts';
import { concernAbout } from './places.ts';
import { ALLOW, ask, deny, type Verdict } from './verdict.ts';

/** Gravest first. */
const CONCERNS = [
  {
    concern: 'secret',
    what: 'a secret file',
    reason: 'It may hold keys or passwords, which the model would see.',
  },
  { concern: 'protected', what: 'a protected file', reason: 'A change here can make code run later.' },
  {
    concern: 'outside',
    what: 'outside the project',
    reason: 'With links followed, this is not in the project.',
  },
] as const;

export function judgePaths(chat: Chat, paths: string[], use: 'read' | 'write'): Verdict {
  const concerns = paths.map((path) => concernAbout(chat, path, use));
  if (concerns.includes('docs')) return deny("Cass's bundled docs are read-only in every mode.");
  const found = CONCERNS.filter(({ concern }) => concerns.includes(concern));
  if (chat.access === 'full-access' || !found[0]) return ALLOW;
  const real = paths
    .filter((_, index) => concerns[index])
    .map((path) => resolvePath(chat.project.root, path));
  return ask({
    title: `${use === 'read' ? 'Read' : 'Write'} ${found[0].what}`,
    detail: [...new Set(real)].join('\n'),
    reason: found.map(({ reason }) => reason).join(' '),
  });
}

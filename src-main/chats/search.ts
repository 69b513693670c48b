import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { ChatSummary } from '#shared/contract/chats.ts';
import type { ChatRecord } from '#shared/records/index.ts';
import { oneLine } from '#shared/words.ts';
import type { Project } from '../core/project.ts';
import { ripgrep } from '../workspace/ripgrep.ts';
import { chatFolder } from './chat-files.ts';
import { chatsOf } from './open-chats.ts';

const MAX_RESULTS = 100;
const MAX_QUERY = 500;
/** One character of a JSON string. */
const CHARACTER = String.raw`(?:[^"\\]|\\u[0-9a-f]{4}|\\[^u])`;

/** The newest chats whose title or messages hold `query`, in any letter case. */
export async function searchChats(
  project: Project,
  query: string,
): Promise<(ChatSummary & { excerpt: string })[]> {
  const wanted = query.trim().slice(0, MAX_QUERY);
  if (!wanted) return [];
  const [chats, excerpts] = await Promise.all([
    chatsOf(project.engine).list(project),
    findMessages(project, wanted),
  ]);
  return chats
    .filter(({ id, title }) => excerpts.has(id) || title.toLowerCase().includes(wanted.toLowerCase()))
    .slice(0, MAX_RESULTS)
    .map((chat) => ({ ...chat, excerpt: excerpts.get(chat.id) ?? '' }));
}

/** Searches the logs as they lie on disk, so that no chat has to be parsed. */
async function findMessages(project: Project, query: string): Promise<Map<string, string>> {
  const excerpts = new Map<string, string>();
  const cwd = chatFolder(project.origin.stateFolder);
  if (!existsSync(cwd)) return excerpts;

  const literal = JSON.stringify(query)
    .slice(1, -1)
    .replaceAll(/[\\.+*?()|[\]{}^$]/g, String.raw`\$&`);
  const message = String.raw`^\{"type":"(?:user|assistant)".*?"text":"`;
  const pattern = `${message}${CHARACTER}*?(${CHARACTER}{0,30}${literal}${CHARACTER}{0,80})`;
  const args = [
    '--no-ignore',
    '--glob=*.jsonl',
    '--ignore-case',
    '--max-count=1',
    '--only-matching',
    '--replace=$1',
  ];
  await ripgrep([...args, '--null', '--regexp', pattern, '.'], { cwd, separator: '\n' }, (line) => {
    const [file = '', excerpt = ''] = line.split('\0');
    excerpts.set(basename(file, '.jsonl'), oneLine(JSON.parse(`"${excerpt}"`) as string, 140));
    return true;
  });
  return excerpts;
}

/** The ids of the records that show `query` in the transcript. */
export function findInChat(branch: readonly ChatRecord[], query: string): string[] {
  const wanted = query.toLowerCase();
  const shows = (record: ChatRecord): boolean =>
    textsOf(record).some((text) => text.toLowerCase().includes(wanted));
  return wanted ? branch.filter(shows).map(({ id }) => id) : [];
}

function textsOf(record: ChatRecord): string[] {
  if (record.type === 'assistant') return [record.text, ...record.calls.map((call) => call.arguments)];
  return 'text' in record ? [record.text] : [];
}

import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Image } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { storeImage } from '../vision/images.ts';
import { readWhole, statPath } from '../workspace/files.ts';
import { resolvePath } from '../workspace/paths.ts';
import type { Command } from './command.ts';

export default {
  name: 'image',
  usage: 'PATH…',
  summary: 'Attach images to your next message',
  async run(chat, args) {
    if (!chat.engine.interactive)
      throw new UserError('There is no next message in a headless run. Use cass run --image PATH PROMPT.');
    const given = args.trim();
    if (!given) throw new UserError('Name an image, as in /image screenshot.png, or paste or drop one.');
    const isOnePath = statPath(resolvePath(chat.project.root, given)) !== null;
    const images: Image[] = [];
    for (const path of isOnePath ? [given] : pathsIn(given)) images.push(await imageAt(chat, path));
    return { action: { type: 'attach-images', images } };
  },
} satisfies Command;

/** Paths as a terminal or a file manager hands them over: quoted, with escaped spaces, or as URLs. */
function pathsIn(text: string): string[] {
  return [...text.matchAll(/"([^"]+)"|'([^']+)'|((?:\\ |\S)+)/g)]
    .map(([, double, single, bare = '']) => double ?? single ?? bare.replaceAll('\\ ', ' '))
    .map((path) => (path.startsWith('file:///') ? fileURLToPath(path) : path));
}

async function imageAt({ engine, project }: Chat, given: string): Promise<Image> {
  const path = resolvePath(project.root, given);
  const bytes = await readWhole(path);
  if (!bytes)
    throw new UserError(`There is no file at ${path}. Check the path, and quote it if it has spaces.`);
  return storeImage(engine, bytes, basename(given));
}

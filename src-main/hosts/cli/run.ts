import { basename } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import type { Image } from '#shared/records/index.ts';
import { chatsOf } from '../../chats/open-chats.ts';
import { submit } from '../../commands/input.ts';
import type { Engine } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import { projectAt } from '../../core/project.ts';
import { storeImage } from '../../vision/images.ts';
import { readWhole } from '../../workspace/files.ts';
import { UsageError, type Invocation } from '../arguments.ts';
import { onStopSignal } from '../lifetime.ts';
import { jsonReporter, textReporter } from './reporters.ts';
import { printProgress } from './terminal.ts';

const EXIT_STATUS = { done: 0, failed: 1, cancelled: 130 };

export async function runPrompt(engine: Engine, invocation: Invocation): Promise<number> {
  const text = invocation.prompt === '-' ? await readText(process.stdin) : invocation.prompt;
  if (text.trim() === '' && invocation.images.length === 0) {
    throw new UsageError('`cass run` needs a prompt: some text, a /command, or - to read standard input.');
  }
  const images = await Promise.all(invocation.images.map((path) => readImage(engine, path)));
  const { folder = process.cwd(), resume } = invocation;
  const chat = resume ? chatsOf(engine).open(resume) : chatsOf(engine).create(projectAt(engine, folder));

  const report = invocation.json ? jsonReporter(chat.id) : textReporter();
  engine.listen((event) => {
    if (event.type === 'chat' && event.chat === chat.id) report(event.change);
    else if (event.type === 'notify' && !event.chat) printProgress(`${event.title}: ${event.body}`);
  });

  const stopped = new Promise<number>(onStopSignal);
  const finished = submit(chat, { text, images: images.length > 0 ? images : undefined }).then(
    async ({ outcome }) => EXIT_STATUS[await outcome],
  );
  try {
    return await Promise.race([finished, stopped]);
  } finally {
    await chat.cancel();
    if (chat.log.saved) printProgress(`Resume this chat with: cass --resume ${chat.id}`);
  }
}

async function readImage(engine: Engine, path: string): Promise<Image> {
  const bytes = await readWhole(path);
  if (!bytes) throw new UserError(`The image ${path} does not exist. Check the path.`);
  return storeImage(engine, bytes, basename(path));
}

import { call } from '../engine/index.ts';
import { toast, toastError } from '../ui/index.ts';
import { draftOf, enclose } from './drafts.ts';

const LARGEST_FILE_MB = 30;
const MOST_ENCLOSURES = 20;

/** One file that fails does not hold back the others. */
export async function attachFiles(chat: string, files: File[]): Promise<void> {
  for (const file of files) {
    const { images, attachments } = draftOf(chat);
    if (images.length + attachments.length >= MOST_ENCLOSURES) {
      return toast(`A message takes ${MOST_ENCLOSURES} files. Send the rest with the next one.`, {
        tone: 'error',
      });
    }
    await attachFile(chat, file).catch(toastError);
  }
}

async function attachFile(chat: string, file: File): Promise<void> {
  if (file.size > LARGEST_FILE_MB * 2 ** 20) {
    throw new Error(
      `${file.name} is over ${LARGEST_FILE_MB} MB. Tell Cass where it is, and it reads what it needs.`,
    );
  }
  enclose(chat, await call('composer.attach', { name: file.name, base64: await base64Of(file) }));
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve((reader.result as string).split(';base64,')[1] ?? ''));
    reader.addEventListener('error', () => reject(new Error(`${file.name} could not be read.`)));
    reader.readAsDataURL(file);
  });
}

export async function clipboardImages(): Promise<File[]> {
  const files: File[] = [];
  for (const item of await navigator.clipboard.read()) {
    const type = item.types.find((each) => each.startsWith('image/'));
    if (type) files.push(new File([await item.getType(type)], type.replace('/', '.'), { type }));
  }
  if (files.length === 0) toast('There is no image on the clipboard.');
  return files;
}

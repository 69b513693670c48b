import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import type { RecordBody } from '#shared/records/index.ts';
import type { Cass } from './fixtures.ts';

export const messageBox = (page: Page): Locator => page.getByRole('textbox', { name: 'Message' });
export const transcript = (page: Page): Locator => page.getByRole('log', { name: 'Transcript' });

/** A promise for a reply's `hold`, and the function that lets the reply end. */
export function gate(): { hold: Promise<void>; release: () => void } {
  let release = (): void => {};
  const hold = new Promise<void>((resolve) => (release = resolve));
  return { hold, release };
}

export function answer(text: string): RecordBody {
  return { type: 'assistant', text, calls: [], finish: 'stop', model: 'endpoint:scripted' };
}

/** Stores a chat that starts with `title` and goes on with `bodies`, and gives its id. */
export async function storeChat(cass: Cass, title: string, bodies: RecordBody[]): Promise<string> {
  const { stdout } = await cass.cli('run', '--json', title);
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { id: string });
  const chat = lines[0]?.id ?? '';
  const file = readdirSync(cass.home, { recursive: true, encoding: 'utf8' }).find((path) =>
    path.endsWith(`${chat}.jsonl`),
  );
  const records = bodies.map((body, index) => {
    const parent = index > 0 ? `r${index - 1}` : lines.at(-1)?.id;
    return `${JSON.stringify({ ...body, id: `r${index}`, parent, at: Date.now() })}\n`;
  });
  appendFileSync(join(cass.home, file ?? ''), records.join(''));
  return chat;
}

/** Drops files on the window. One with no `text` is a PNG of its own colour. */
export async function dropFiles(page: Page, files: { name: string; text?: string }[]): Promise<void> {
  const dataTransfer = await page.evaluateHandle(async (wanted) => {
    const transfer = new DataTransfer();
    for (const [index, { name, text }] of wanted.entries()) {
      const canvas = new OffscreenCanvas(320, 200);
      const pen = canvas.getContext('2d')!;
      pen.fillStyle = `hsl(${200 + index * 70} 70% 60%)`;
      pen.fillRect(0, 0, 320, 200);
      transfer.items.add(new File([text ?? (await canvas.convertToBlob())], name));
    }
    return transfer;
  }, files);
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
}

import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { _electron, type ElectronApplication, type Locator, type Page } from 'playwright';
import { BROWSER, ELECTRON_SWITCHES, electronBinary } from '#testing/built-app.ts';
import type { Agent } from './agent.ts';
import type { Stage } from './stage.ts';

export async function launchElectron(stage: Stage, args: string[]): Promise<ElectronApplication> {
  const app = await _electron.launch({
    executablePath: electronBinary(),
    args: [...ELECTRON_SWITCHES, ...args],
    env: stage.env,
  });
  stage.onEnd(() => app.close());
  return app;
}

export function launchBrowser(stage: Stage): Promise<ElectronApplication> {
  return launchElectron(stage, [BROWSER, `--user-data-dir=${join(stage.outside, 'browser')}`]);
}

export async function startServer(
  stage: Stage,
  agent: Agent,
  ...args: string[]
): Promise<{ url: string; pid?: number }> {
  const child = stage.start([...agent.serve(stage.model.url), ...args]);
  const [url] = (await once(createInterface(child.stdout), 'line')) as [string];
  return { url, pid: child.pid };
}

/** Playwright's own waits look ever less often, which would add to a timing. This looks every frame. */
export async function composerOf(page: Page): Promise<Locator> {
  await page.waitForFunction(() => document.querySelector('textarea:enabled'));
  return page.getByRole('textbox', { name: 'Message' });
}

export async function untilShown(page: Page, text: string): Promise<void> {
  await page.waitForFunction(
    (words) => document.querySelector('[role=log]')?.textContent.includes(words),
    text,
  );
}

/** Markdown of about `bytes`, with a code block every 1,600. */
export function markdownOf(bytes: number): string {
  const prose = 'The **parser** reads each `token` once, and keeps no state between calls. '.repeat(15);
  const code = 'export function add(a: number, b: number): number {\n  return a + b;\n}\n'.repeat(7);
  const section = `## A section\n\n${prose}\n\n\`\`\`ts\n${code}\`\`\`\n\n`;
  return section.repeat(Math.round(bytes / section.length));
}

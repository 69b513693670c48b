import assert from 'node:assert/strict';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Locator, type Page } from 'playwright';
import { BROWSER, ELECTRON_SWITCHES, electronBinary } from '#testing/built-app.ts';
import { cass, type Agent } from './agent.ts';
import { addressOf, type Stage } from './stage.ts';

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
  { window }: Agent,
  chat?: string,
): Promise<{ url: string; pid?: number }> {
  assert.ok(window, 'This agent has no window.');
  const child = stage.start(window.serve(stage, chat));
  return { url: window.page(stage, await addressOf(child), chat), pid: child.pid };
}

/** Playwright's own waits look ever less often, which would add to a timing. This looks every frame. */
export async function composerOf(page: Page, { window }: Agent = cass): Promise<Locator> {
  const selector = window?.composer ?? '';
  await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
  return page.locator(selector).first();
}

export async function untilShown(page: Page, text: string): Promise<void> {
  await page.waitForFunction((words) => document.body?.textContent.includes(words), text);
}

import assert from 'node:assert/strict';
import type { ElectronApplication, Page } from 'playwright';
import { CHECKOUT } from '#testing/built-app.ts';
import { cassOptions } from './agent.ts';
import type { Figures } from './scenario.ts';
import type { Stage } from './stage.ts';
import { composerOf, launchElectron, untilShown } from './windows.ts';

/** What an action leaves for later frames counts too. */
const AFTERMATH_MS = 300;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args: { name?: string };
}

function longestTask(trace: TraceEvent[]): number {
  const main = trace.find(({ args }) => args.name === 'CrRendererMain');
  assert.ok(main, 'The trace has no renderer.');
  const tasks = trace.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid,
  );
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}

/** The Electron window, driven by keys, since Playwright's look-ups by role would stall it themselves. */
export class TimedWindow {
  readonly figures: Figures = {};
  readonly stalls: Figures = {};
  app!: ElectronApplication;
  page!: Page;

  constructor(readonly stage: Stage) {}

  async start(...flags: string[]): Promise<void> {
    const { stage } = this;
    this.app = await launchElectron(stage, [CHECKOUT, ...cassOptions(stage), ...flags, stage.root]);
    this.page = await this.app.firstWindow();
    await composerOf(this.page);
    await this.shows('scripted');
  }

  shows(text: string): Promise<void> {
    return untilShown(this.page, text);
  }

  /** Waits for an element that holds `text`. */
  async has(selector: string, text = ''): Promise<void> {
    const holds = ([css = '', words = '']: string[]): boolean =>
      [...document.querySelectorAll(css)].some(({ textContent }) => textContent.includes(words));
    await this.page.waitForFunction(holds, [selector, text]);
  }

  async press(key: string, thenShows = ''): Promise<void> {
    await this.page.keyboard.press(key.replace('Mod', 'ControlOrMeta'));
    if (thenShows) await this.shows(thenShows);
  }

  async send(text: string, thenShows = ''): Promise<void> {
    await this.page.fill('#composer', text);
    await this.press('Enter', thenShows);
  }

  /** Notes how long `action` takes, and the longest task of the renderer's main thread meanwhile. */
  async time(label: string, action: () => Promise<unknown>): Promise<void> {
    const devtools = await this.page.context().newCDPSession(this.page);
    const chunks: unknown[] = [];
    devtools.on('Tracing.dataCollected', ({ value }) => chunks.push(value));
    await devtools.send('Tracing.start', { categories: '-*,disabled-by-default-devtools.timeline' });
    const startedAt = performance.now();
    await action();
    this.figures[`${label}, ms`] = performance.now() - startedAt;
    await this.page.waitForTimeout(AFTERMATH_MS);
    await Promise.all([
      new Promise((done) => devtools.once('Tracing.tracingComplete', done)),
      devtools.send('Tracing.end'),
    ]);
    this.stalls[`${label}, ms`] = longestTask(chunks.flat() as TraceEvent[]);
  }
}

import type { ElectronApplication, Page } from 'playwright';
import { CHECKOUT } from '#testing/built-app.ts';
import { cassOptions } from './agent.ts';
import type { Figures } from './scenario.ts';
import type { Stage } from './stage.ts';
import { composerOf, launchElectron, untilShown } from './windows.ts';

/** A timer that can only be late while the main thread is busy. */
const WATCH_STALLS = `longestStall = 0;
  lastBeat = performance.now();
  heartbeat = setInterval(() => {
    longestStall = Math.max(longestStall, performance.now() - lastBeat);
    lastBeat = performance.now();
  }, 4)`;
/** What an action leaves for later frames counts too. */
const REPORT_STALL = `new Promise((report) =>
  setTimeout(() => report(clearInterval(heartbeat) ?? longestStall), 300))`;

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

  /** Notes how long `action` takes, and the longest stall of the renderer's main thread meanwhile. */
  async time(label: string, action: () => Promise<unknown>): Promise<void> {
    await this.page.evaluate(WATCH_STALLS);
    const startedAt = performance.now();
    await action();
    this.figures[`${label}, ms`] = performance.now() - startedAt;
    this.stalls[`${label}, ms`] = await this.page.evaluate<number>(REPORT_STALL);
  }
}

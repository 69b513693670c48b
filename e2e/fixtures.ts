import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import type { Preferences } from '#shared/preferences.ts';
import { BROWSER, CHECKOUT, ELECTRON_SWITCHES, electronBinary, LAUNCHER } from '#testing/built-app.ts';
import { isolatedEnvironment } from '#testing/environment.ts';
import { makeScratch, writeFiles, type Files, type Scratch } from '#testing/scratch.ts';
import { startScriptedModel, type ScriptedModel } from '#testing/scripted-model.ts';
import { writePreferences } from '../src-main/settings/preferences.ts';

export { expect };

interface Options {
  files?: Files;
  git?: boolean;
  args?: string[];
  settings?: Partial<Preferences>;
  env?: Record<string, string>;
  /** Files to put in `CASS_HOME` first. */
  homeFiles?: Files;
  /** False starts Cass with no model named, as on a first run. */
  configured?: boolean;
  /** False starts the app with no folder named. */
  openProject?: boolean;
  /** A packaged app, or an installed `bin/cass.js`, to run in place of the checkout's. */
  program?: string;
}

interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
  /** Of standard output, where `serve` prints its address. */
  firstLine(): Promise<string>;
}

/** A scratch project and home, a scripted model, and the built Cass to run on them. */
export class Cass {
  readonly root: string;
  readonly outside: string;
  readonly home: string;
  readonly env: Record<string, string>;
  /** Both change with each `open` and `restart`. */
  app!: ElectronApplication;
  page!: Page;
  readonly #cleanups: (() => Promise<unknown>)[] = [];
  readonly #pageErrors: string[] = [];

  constructor(
    private readonly scratch: Scratch,
    readonly model: ScriptedModel,
    private readonly options: Options,
  ) {
    ({ root: this.root, outside: this.outside, home: this.home } = scratch);
    this.env = { ...isolatedEnvironment(scratch), ...options.env };
    writeFiles(this.home, options.homeFiles ?? {});
    if (options.settings) writePreferences(this.home, options.settings);
  }

  get #sharedArgs(): string[] {
    const { configured = true, args = [] } = this.options;
    return [...(configured ? ['--base-url', this.model.url, '--model', 'scripted'] : []), ...args];
  }

  /** Opens the desktop app. */
  open = async (args = this.options.openProject === false ? [] : [this.root]): Promise<Page> => {
    const { program } = this.options;
    await this.#launch(program ?? electronBinary(), [
      ...(program ? [] : [CHECKOUT]),
      ...this.#sharedArgs,
      ...args,
    ]);
    return this.page;
  };

  /** Shows a page of `cass serve` in a bare Electron window, which is Chromium with no bridge. */
  browse = async (url: string): Promise<Page> => {
    const profile = `--user-data-dir=${join(this.outside, 'browser')}`;
    await this.#launch(electronBinary(), [BROWSER, profile]);
    await this.page.goto(url);
    return this.page;
  };

  /** Quits, or dies as by `kill -9`, and opens again. Gives the new page. */
  restart = async ({ kill = false, args }: { kill?: boolean; args?: string[] } = {}): Promise<Page> => {
    const child = this.app.process();
    await Promise.all([once(child, 'exit'), kill ? child.kill('SIGKILL') : this.app.close()]);
    return this.open(args);
  };

  send = async (text: string): Promise<void> => {
    const box = this.page.getByRole('textbox', { name: 'Message' });
    await box.fill(text);
    await box.press('Enter');
  };

  /** Starts the command line in the project. */
  start = (...args: string[]): Running => {
    const command = [this.options.program ?? LAUNCHER, ...this.#sharedArgs, ...args];
    const child = spawn(process.execPath, command, { cwd: this.root, env: this.env });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    const finished = once(child, 'close').then(() => ({ status: child.exitCode, ...output }));
    this.#cleanups.push(async () => child.kill() && finished);
    const firstLine = async (): Promise<string> => {
      await expect.poll(() => output).toMatchObject({ stdout: expect.stringContaining('\n') });
      return output.stdout.split('\n')[0] ?? '';
    };
    return { child, output, finished, firstLine };
  };

  /** Runs the command line to its end. */
  cli = (...args: string[]): Promise<Finished> => this.start(...args).finished;

  read = (path: string): string => readFileSync(resolve(this.root, path), 'utf8');

  write = (path: string, content: string | Uint8Array): void => writeFiles(this.root, { [path]: content });

  /** Saves `NAME.png` in `CASS_SCREENSHOTS`, or else with the test's results. */
  screenshot = async (name: string, { dark = false, width = 1360 } = {}): Promise<void> => {
    await this.page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' });
    await this.page.setViewportSize({ width, height: 860 });
    const path = join(process.env.CASS_SCREENSHOTS ?? base.info().outputDir, `${name}.png`);
    await this.page.screenshot({ path, animations: 'disabled' });
  };

  /** Fails on whatever axe rates serious or critical. */
  expectAccessible = async (): Promise<void> => {
    // Electron cannot open the extra page that axe otherwise uses.
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  };

  async close(): Promise<void> {
    for (const cleanup of this.#cleanups.toReversed()) await cleanup();
    await this.model.close();
    this.scratch.remove();
    expect(this.#pageErrors, 'uncaught errors in the page').toEqual([]);
  }

  async #launch(executablePath: string, args: string[]): Promise<void> {
    const app = await _electron.launch({
      executablePath,
      args: [...ELECTRON_SWITCHES, ...args],
      env: this.env,
    });
    this.#cleanups.push(() => app.close());
    app.context().setDefaultTimeout(30_000);
    this.app = app;
    this.page = await app.firstWindow();
    this.page.on('pageerror', (error) => this.#pageErrors.push(error.stack ?? error.message));
  }
}

type Start = (options?: Options) => Promise<Cass>;

/** `launch` opens the desktop app. `prepare` starts nothing yet, for tests of the command line. */
export const test = base.extend<{ prepare: Start; launch: Start }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  prepare: async ({}, provide) => {
    const made: Cass[] = [];
    await provide(async (options = {}) => {
      const cass = new Cass(makeScratch(options), await startScriptedModel(), options);
      made.push(cass);
      return cass;
    });
    await Promise.all(made.map((cass) => cass.close()));
  },
  launch: async ({ prepare }, provide) => {
    await provide(async (options) => {
      const cass = await prepare(options);
      await cass.open();
      return cass;
    });
  },
});

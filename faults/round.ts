import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { makeScratch } from '#testing/scratch.ts';
import { startScriptedModel, type ScriptedReply } from '#testing/scripted-model.ts';
import { Random } from './random.ts';
import { Served } from './served.ts';
import { callsBetween, changed, commandBetween, differences, firstTree, FOLDERS, readTree } from './tree.ts';
import type { Tree } from './tree.ts';

/** Where a kill landed, judged by what it left on disk. */
export const PHASES = [
  'streaming',
  'writing',
  'running a command',
  'checkpointing',
  'restoring',
  'recovering',
  'between steps',
] as const;
export type Phase = (typeof PHASES)[number];

export interface Kill {
  phase: Phase;
  /** Some of the change's files were in place, and some were not. */
  halfDone: boolean;
}

/** Work that a kill cuts short. */
interface Attempt {
  kind: 'stream' | 'edit' | 'command' | 'undo' | 'redo';
  before: Tree;
  after: Tree;
  /** The files that had changed at the first kill. */
  landed?: string[];
}

/** The kill comes with event number `count` of these folders. */
interface Aim {
  folders: string[];
  count: number;
  matches?: RegExp;
}

/** Kills Cass again and again in one project and one chat, and throws at the first thing lost. */
export async function runRound(seed: string, kills: number, onKill: (kill: Kill) => void): Promise<void> {
  const random = new Random(seed);
  const scratch = makeScratch({ files: firstTree() });
  const model = await startScriptedModel();
  const mode = random.oneIn(2) ? '--workspace-edit' : '--full-access';
  const cass = new Served(scratch, model, { args: [mode] });
  try {
    await new Round(cass, random, kills, onKill).run();
  } catch (cause) {
    throw new Error(`Round ${seed} failed. Its files are kept beside ${scratch.root}`, { cause });
  } finally {
    await cass.stop();
    await model.close();
  }
  scratch.remove();
}

class Round {
  /** What each undo should bring back, the next one last. */
  readonly #earlier: Tree[] = [];
  #tree = firstTree();
  #names = 0;
  #next?: ScriptedReply;

  constructor(
    private readonly cass: Served,
    private readonly random: Random,
    private killsLeft: number,
    private readonly onKill: (kill: Kill) => void,
  ) {
    cass.model.otherwise(({ tools }) => {
      if (tools.length === 0) return 'A summary.';
      const reply = this.#next ?? 'Done.';
      this.#next = undefined;
      return reply;
    });
  }

  async run(): Promise<void> {
    await this.#start();
    await this.cass.open();
    await this.#editWhole();
    while (this.killsLeft > 0) {
      const attempt = await this.#interrupt();
      await this.#start();
      if (this.killsLeft > 0 && this.#needsRecovery(attempt) && this.random.oneIn(5)) {
        await this.#interruptRecovery(attempt);
        await this.#start();
      }
      await this.cass.open();
      await this.#check(attempt).catch((cause: unknown) => {
        throw new Error(`After a kill in: ${attempt.kind}`, { cause });
      });
    }
  }

  async #start(): Promise<void> {
    await this.cass.start();
    // On a busy machine, the killer must wake before its victim goes on.
    setPriority(this.cass.child.pid!, Math.min(19, getPriority() + 5));
  }

  async #interrupt(): Promise<Attempt> {
    const { cass, random } = this;
    const kind = random.pick(['stream', 'edit', 'edit', 'command', 'command', 'undo', 'redo'] as const);
    if (kind === 'undo' || kind === 'redo') return this.#interruptRestore(kind);

    const name = `n${++this.#names}`;
    const before = this.#tree;
    const after = changed(before, name, random);
    const attempt = { kind, before, after };
    const calls = callsBetween(before, after);
    const logged = this.#readLog().length;
    const hasLogged = (type: string): boolean => this.#readLog().includes(`{"type":"${type}"`, logged);

    if (kind === 'stream') {
      const text = 'Some words. '.repeat(40);
      const length = 1 + random.below(text.length);
      this.#next = { text, calls, pieceSize: 12, piecesPerSecond: 400 };
      await this.#killDuring([], () =>
        Promise.race([cass.send(name), cass.until(() => cass.live.text.length >= length)]),
      );
      this.#judge(attempt, cass.live.text !== '' && !hasLogged('assistant') && 'streaming');
    } else if (kind === 'edit') {
      this.#next = { calls };
      await this.#killDuring([this.#aimAtWrite(attempt)], () => cass.send(name));
      this.#judge(attempt, this.#isPending() && 'writing');
    } else {
      const { outside } = cass.scratch;
      const done = join(outside, `${name}-done`);
      const command = `${commandBetween(before, after, join(outside, name))} && : > '${done}'`;
      this.#next = { calls: [{ name: 'shell', input: { command } }] };
      const aim = random.pick<Aim>([
        { folders: this.#projectFolders(), count: 1 + random.below(20) },
        { folders: [outside], count: 1, matches: /-done$/ },
        { folders: [this.#store()], count: 1 + random.below(3), matches: /^(pending|order)$/ },
        { folders: [this.#store()], count: 1 + random.below(3), matches: /^(pending|order)$/ },
        { folders: [this.#store('steps')], count: 1 },
      ]);
      await this.#killDuring([aim], () => cass.send(name));
      const phase = existsSync(done) ? 'checkpointing' : 'running a command';
      this.#judge(attempt, !hasLogged('checkpoint') && phase);
    }
    return attempt;
  }

  async #interruptRestore(kind: 'undo' | 'redo'): Promise<Attempt> {
    if (this.#earlier.length === 0) await this.#editWhole();
    const after = kind === 'undo' ? this.#earlier.at(-1)! : this.#tree;
    if (kind === 'redo') await this.#undo();
    const attempt = { kind, before: this.#tree, after };
    await this.#killDuring([this.#aimAtWrite(attempt)], () => this.cass.restore(kind));
    this.#judge(attempt, this.#isPending() && 'restoring');
    return attempt;
  }

  async #interruptRecovery(attempt: Attempt): Promise<void> {
    const folders = [...this.#projectFolders(), this.#store(), this.#store('baseline-0')];
    const count = 1 + this.random.below(attempt.kind === 'command' ? 10 : 60);
    const finished = await this.#killDuring([{ folders, count }], () => this.cass.open());
    this.#judge(attempt, !finished && 'recovering');
  }

  /** At the saving of the step, the staging of its files, their landing, or the commit. */
  #aimAtWrite({ before, after }: Attempt): Aim {
    const files = differences(before, after).length;
    const staging = { folders: this.#projectFolders(), count: 1 + this.random.below(files * 3) };
    const landing = { ...staging, count: 1 + this.random.below(files), matches: /\.txt$/ };
    const saving = { folders: [this.#store()], count: 1, matches: /^pending$/ };
    const commit = { folders: [this.#store('steps')], count: 1 };
    return this.random.pick([saving, staging, staging, landing, landing, landing, landing, commit]);
  }

  /** Kills at the aim, or else when the work is over. Says whether it was. */
  async #killDuring(aims: Aim[], work: () => Promise<unknown>): Promise<boolean> {
    const { child } = this.cass;
    const watchers = aims.flatMap(({ folders, count, matches = /./ }) =>
      folders.filter(existsSync).map((folder) =>
        watch(folder, (_event, name) => {
          if (matches.test(name ?? '') && --count === 0) child.kill('SIGKILL');
        }),
      ),
    );
    try {
      await work();
      return true;
    } catch (error) {
      if (!child.killed) throw error;
      return false;
    } finally {
      for (const watcher of watchers) watcher.close();
      await this.cass.stop();
      this.#next = undefined;
    }
  }

  /** While Cass is dead, each file must be its old self or its new self. */
  #judge(attempt: Attempt, phase: Phase | false): void {
    const { before, after } = attempt;
    const found = readTree(this.cass.scratch.root);
    const notOld = differences(found, before).filter((path) => path.endsWith('.txt'));
    const notNew = differences(found, after).filter((path) => path.endsWith('.txt'));
    const torn = notOld.filter((path) => notNew.includes(path));
    assert.deepEqual(torn, [], 'Files are neither old nor new');
    attempt.landed ??= notOld;
    this.killsLeft--;
    this.onKill({ phase: phase || 'between steps', halfDone: notOld.length > 0 && notNew.length > 0 });
  }

  async #check({ kind, before, after, landed = [] }: Attempt): Promise<void> {
    const { cass } = this;
    let found = readTree(cass.scratch.root);
    const notOld = differences(found, before);
    const notNew = differences(found, after);
    // A command is not Cass's to finish, but what it did must be undone like any step.
    const stray = kind === 'command' ? notOld.filter((path) => notNew.includes(path)) : notNew;
    assert(notOld.length === 0 || stray.length === 0, `Half a change, or stray files: ${stray.join(' ')}`);
    const reverted = kind === 'command' ? landed.filter((path) => !notOld.includes(path)) : [];
    assert.deepEqual(reverted, [], "A command's changes were taken back unasked");
    await cass.until(() => !cass.live.busy || cass.live.approvals[0]);
    await cass.checkRecords();

    if (cass.live.busy) {
      assert(notOld.length === 0, 'A change that landed is offered for review again');
      const approved = this.random.oneIn(2);
      await cass.finishTurn(approved);
      found = approved ? after : before;
    }
    if (differences(found, before).length > 0) {
      if (kind === 'undo') this.#earlier.pop();
      else this.#earlier.push(before);
    }
    this.#expectFiles(found, 'The review had the wrong effect');

    assert.equal(await cass.send('Go on.'), 'Done.', 'The chat does not go on');
    if (this.#earlier.length === 0) await this.#editWhole();
    const undone = this.#tree;
    await this.#undo();
    if (this.random.oneIn(4)) return;
    await cass.restore('redo');
    this.#earlier.push(this.#tree);
    this.#expectFiles(undone, 'Redo did not bring the files back');
  }

  async #editWhole(): Promise<void> {
    const after = changed(this.#tree, `n${++this.#names}`, this.random);
    this.#next = { calls: callsBetween(this.#tree, after) };
    await this.cass.send('Edit.');
    this.#earlier.push(this.#tree);
    this.#expectFiles(after, 'An edit did not land');
  }

  async #undo(): Promise<void> {
    await this.cass.restore('undo');
    this.#expectFiles(this.#earlier.pop()!, 'Undo did not bring the files back');
  }

  #expectFiles(tree: Tree, complaint: string): void {
    const wrong = differences(readTree(this.cass.scratch.root), tree);
    assert(wrong.length === 0, `${complaint}: ${wrong.join(' ')}`);
    this.#tree = tree;
  }

  #needsRecovery({ kind }: Attempt): boolean {
    return kind === 'command' || this.#isPending();
  }

  #isPending(): boolean {
    return existsSync(this.#store('pending'));
  }

  #projectFolders(): string[] {
    return ['', ...FOLDERS].map((folder) => join(this.cass.scratch.root, folder));
  }

  #readLog(): string {
    return readFileSync(this.#state('chats', `${this.cass.chat}.jsonl`), 'utf8');
  }

  #store(name = ''): string {
    return this.#state('checkpoints', name);
  }

  #state(...names: string[]): string {
    const projects = join(this.cass.scratch.home, 'projects');
    return join(projects, readdirSync(projects)[0] ?? '', ...names);
  }
}

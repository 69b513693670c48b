import type { FileDecision, PlannedTexts, RestorePlan } from '#shared/contract/changes.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import { pacer } from '../core/pace.ts';
import type { Project } from '../core/project.ts';
import type { Mark } from '../workspace/checkpoints/step-file.ts';
import { ChangedMeanwhile } from '../workspace/checkpoints/transaction.ts';
import {
  currentVersion,
  isRegular,
  same,
  versionOf,
  type Transition,
  type Version,
} from '../workspace/checkpoints/version.ts';
import { displayPath } from '../workspace/paths.ts';
import { decodeText, rewriteText } from '../workspace/text.ts';
import { markCheckpoint, storeOf } from './checkpoints.ts';
import { byPath, describeFiles, textsOf } from './describe.ts';
import { folderChanges, type FolderChanges } from './folders.ts';
import { projectOf } from './history.ts';
import { chainsOf, replay, type Replayed } from './replay.ts';

const PLANS_KEPT = 8;
const PATHS_NAMED = 40;

/** What a plan is to do, whatever the files hold now. */
export interface Intent {
  title: string;
  verb: string;
  steps: (FolderChanges & { changes: Transition[] })[];
  caveats: string[];
  mark: Pick<Mark, 'kind' | 'undoes' | 'isRedo' | 'inOrigin'>;
  /** Where the conversation goes, if it moves. */
  head?: string | null;
  /** True for a file that was changed since the steps, and needs nothing more as it is now. */
  isDone?(path: string, current: Version | null): Promise<boolean>;
  /** Runs just before the write, with the step's id and the real paths that the user left out. */
  beforeWrite?(step: string, skipped: Set<string>): Promise<void>;
}

/** `before` is the file as it was when the plan was made. */
type Planned = Transition & Pick<Replayed, 'status' | 'marked'>;

const plansOf = perOwner((_chat: Chat) => new Map<string, Plan>());

export function findPlan(chat: Chat, id: string): Plan {
  const plan = plansOf(chat).get(id);
  if (!plan) throw new UserError('That preview is out of date. Close it, and ask for it again.');
  return plan;
}

/** A set of writes that the user sees before any of it lands. */
export class Plan {
  readonly id = newId();
  /** Where it writes. */
  readonly project: Project;
  files: Planned[] = [];
  /** The newest checkpoint when the plan was made. A later one could change what "undo" means. */
  readonly #newest: string | undefined;

  private constructor(
    private readonly chat: Chat,
    readonly intent: Intent,
  ) {
    this.project = projectOf(chat, intent.mark);
    this.#newest = newestCheckpoint(chat);
  }

  static async make(chat: Chat, intent: Intent): Promise<Plan> {
    const plan = new Plan(chat, intent);
    await storeOf(plan.project).recover();
    await plan.#compare();
    const plans = plansOf(chat).set(plan.id, plan);
    for (const id of [...plans.keys()].slice(0, -PLANS_KEPT)) plans.delete(id);
    return plan;
  }

  get conflicts(): string[] {
    return this.files.filter(({ status }) => status === 'conflict').map(({ path }) => this.#name(path));
  }

  async preview(): Promise<RestorePlan> {
    const { title, verb, caveats, head } = this.intent;
    const planned = this.files;
    const files = (await describeFiles(this.project, planned)).map((file, index) => ({
      ...file,
      status: planned[index]?.status ?? 'clean',
    }));
    return { id: this.id, title, verb, files, caveats: [...new Set(caveats)], movesHead: head !== undefined };
  }

  async texts(name: string): Promise<PlannedTexts> {
    const file = this.files.find(({ path }) => this.#name(path) === name);
    if (!file) throw new UserError(`${name} is not part of this preview. Choose a file from the list.`);
    return {
      ...(await textsOf(file)),
      marked: (file.marked && (await decodeText(file.marked))) ?? undefined,
    };
  }

  /** Returns how many files it wrote. */
  apply(decisions: FileDecision[]): Promise<number> {
    return this.chat.work(async () => {
      if (newestCheckpoint(this.chat) !== this.#newest) {
        throw new UserError('The chat has changed files since this preview. Close it, and ask for it again.');
      }
      const { changes, skipped } = await this.#decide(decisions);
      const folders = await folderChanges(this.intent.steps, skipped);
      const id = newId();
      const owner = { chat: this.chat.id, mark: this.#mark };
      await this.intent.beforeWrite?.(id, skipped);
      try {
        await storeOf(this.project).write({ id, owner, changes, ...folders, caveats: [] }, () =>
          this.#record(id, changes, skipped),
        );
      } catch (error) {
        if (error instanceof ChangedMeanwhile) await this.#refresh();
        throw error;
      }
      await this.chat.log.sync();
      return changes.length;
    });
  }

  get #mark(): Mark {
    return { ...this.intent.mark, label: this.intent.title };
  }

  async #compare(): Promise<void> {
    const files: Planned[] = [];
    const pause = pacer();
    for (const [path, chain] of chainsOf(this.intent.steps.flatMap((step) => step.changes))) {
      await pause();
      const before = await currentVersion(path);
      if (!same(before, chain[0]?.before ?? null) && (await this.intent.isDone?.(path, before))) continue;
      const { result: after, status, marked } = await replay(before, chain);
      if (!same(before, after)) files.push({ path, before, after, status, marked });
    }
    this.files = files.sort(byPath);
  }

  async #refresh(): Promise<void> {
    await this.#compare();
    this.chat.engine.invalidate('restore.preview', this.chat.id);
    this.chat.engine.invalidate('restore.file', this.chat.id);
  }

  async #decide(decisions: FileDecision[]): Promise<{ changes: Transition[]; skipped: Set<string> }> {
    const decided = new Map(decisions.map((decision) => [decision.path, decision]));
    const open = this.conflicts.filter((name) => !decided.has(name));
    if (open.length > 0) {
      const next = this.chat.engine.interactive
        ? 'Resolve it, or leave the file out'
        : 'Open the chat in the window to resolve it';
      throw new UserError(`Conflict with other edits in ${nameAll(open)}. Nothing was written. ${next}.`);
    }

    const changes: Transition[] = [];
    const skipped = new Set<string>();
    for (const { path, before, after: planned, marked } of this.files) {
      const decision = decided.get(this.#name(path));
      let after = planned;
      if (decision?.choice === 'skip') {
        skipped.add(path);
        continue;
      }
      if (decision?.choice === 'text') {
        const model = [before, planned].find(isRegular);
        if (!model) throw new UserError(`${this.#name(path)} is a link. Take it whole, or leave it out.`);
        after = versionOf(await rewriteText(marked ?? (await model.load()), decision.text), model.mode);
      }
      if (!same(before, after)) changes.push({ path, before, after });
    }
    return { changes, skipped };
  }

  #record(step: string, changes: Transition[], skipped: Set<string>): void {
    const { chat, project } = this;
    const { title, head } = this.intent;
    plansOf(chat).delete(this.id);
    const leftHead = head === undefined ? undefined : (chat.log.head ?? undefined);
    if (head !== undefined) chat.moveHead(head);
    const paths = changes.map(({ path }) => path);
    markCheckpoint(chat, step, { ...this.#mark, leftHead }, paths, project.root);

    // Files that went back with the conversation are as the model last saw them.
    const inStep =
      head !== undefined && skipped.size === 0 && this.files.every(({ status }) => status === 'clean');
    if (this.#mark.inOrigin || inStep || changes.length + skipped.size === 0) return;
    const list = (lead: string, real: string[]): string =>
      real.length > 0 ? `\n${lead}: ${nameAll(real.map((path) => this.#name(path)))}.` : '';
    const text =
      `The user changed the files with "${title}". Do not reverse that unless asked, and read a file before you edit it.` +
      list(
        'Rewritten',
        changes.filter(({ after }) => after).map(({ path }) => path),
      ) +
      list(
        'Removed',
        changes.filter(({ after }) => !after).map(({ path }) => path),
      ) +
      list('Left as they were', [...skipped]);
    chat.append({ type: 'briefing', title: 'Told the model about the restore', text });
  }

  #name(path: string): string {
    return displayPath(this.project.root, path);
  }
}

function newestCheckpoint(chat: Chat): string | undefined {
  return [...chat.log.records.values()].findLast(({ type }) => type === 'checkpoint')?.id;
}

function nameAll(names: string[]): string {
  const more = names.length - PATHS_NAMED;
  return names.slice(0, PATHS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

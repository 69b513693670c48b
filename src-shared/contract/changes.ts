import * as z from 'zod';
import { chat, request } from './define.ts';

/** A stretch of a chat's life. A record stands for the moment at which it was written, on any branch. */
const range = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('turn') }),
  z.object({ kind: z.literal('chat') }),
  z.object({ kind: z.literal('since'), record: z.string() }),
  z.object({ kind: z.literal('between'), from: z.string(), to: z.string() }),
]);
export type ChangeRange = z.infer<typeof range>;

export type ChangeKind = 'created' | 'modified' | 'deleted';

export interface ChangedFile {
  /** As the user sees it: relative inside the project, absolute outside. */
  path: string;
  kind: ChangeKind;
  added: number;
  removed: number;
  /** What the text does not show: "binary", "link", "mode 644 → 755", "renamed from a.ts". */
  note?: string;
}

/** Each step counts once for each file that it changed, so the three kinds add up to `changes`. */
export interface ChangeSummary extends Record<ChangeKind, number> {
  changes: number;
  files: number;
  /** "4 changes across 2 files (1 created, 3 modified)". */
  text: string;
}

export interface ChangeList {
  files: ChangedFile[];
  summary: ChangeSummary;
  /** What the checkpoints of this range do not cover. */
  caveats: string[];
  canUndo: boolean;
  canRedo: boolean;
  /** The project is in a git repository. */
  canCommit: boolean;
}

/** A side is null where the file does not exist. Both are empty for a binary file. */
export interface FileTexts {
  before: string | null;
  after: string | null;
  binary: boolean;
}

/** Lines from `start` up to but not including `end`, counted from 1 as in Monaco's `LineRange`. */
const lines = z.object({ start: z.int().min(1), end: z.int().min(1) });
const hunk = z.object({ before: lines, after: lines });
export type Hunk = z.infer<typeof hunk>;

const restoreTarget = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('undo') }),
  z.object({ kind: z.literal('redo') }),
  /** Takes back one `checkpoint` record, of any kind, and leaves later ones alone. */
  z.object({ kind: z.literal('checkpoint'), record: z.string() }),
  /** The files as they were at `record`, or at the start when null. `moveHead` also branches there. */
  z.object({ kind: z.literal('record'), record: z.string().nullable(), moveHead: z.boolean() }),
]);
export type RestoreTarget = z.infer<typeof restoreTarget>;

/** `kind` and the counts say what applying the plan does to the file as it is now. */
export interface PlannedFile extends ChangedFile {
  /** `merged` keeps later edits. A `conflict` must be resolved or left out. */
  status: 'clean' | 'merged' | 'conflict';
}

export interface RestorePlan {
  id: string;
  /** "Undo: Edit a.ts". */
  title: string;
  /** For the button: "Undo", "Redo", "Restore", "Revert", "Merge". */
  verb: string;
  files: PlannedFile[];
  caveats: string[];
  /** Applying also moves the conversation. */
  movesHead: boolean;
}

/** `before` is the file now, and `after` is what the plan would make of it. */
export interface PlannedTexts extends FileTexts {
  /** For a conflict in text: both sides between conflict markers, to edit by hand. */
  marked?: string;
}

const decision = z.discriminatedUnion('choice', [
  /** Leaves the file as it is. */
  z.object({ path: z.string(), choice: z.literal('skip') }),
  /** Settles a conflict with the plan's `after`. */
  z.object({ path: z.string(), choice: z.literal('overwrite') }),
  z.object({ path: z.string(), choice: z.literal('text'), text: z.string() }),
]);
export type FileDecision = z.infer<typeof decision>;

const plan = z.string();
const paths = z.array(z.string()).min(1);

export const changesRequests = {
  /** The net diff of what this chat did, without the user's own edits. */
  'changes.list': request({ chat, range }).returns<ChangeList>(),
  'changes.file': request({ chat, range, path: z.string() }).returns<FileTexts & { version: string }>(),
  /**
   * Reverts a file, or one hunk of the texts that came with `version`. It writes at once, unless later edits
   * conflict: then it writes nothing and gives a plan to preview.
   */
  'changes.revert': request({
    chat,
    range,
    path: z.string(),
    part: z.object({ version: z.string(), hunk }).optional(),
  }).returns<{ plan?: string }>(),

  /** Asks the chat's model, and falls back on the chat's title. */
  'changes.suggestMessage': request({ chat, paths }).returns<string>(),
  /** Commits these files as they are on disk. Whatever else is staged stays staged. */
  'changes.commit': request({ chat, paths, message: z.string() }).returns<{ commit: string }>(),

  /** Writes nothing. Show the plan with the `preview-restore` action. */
  'restore.plan': request({ chat, target: restoreTarget }).returns<{ plan: string }>(),
  'restore.preview': request({ chat, plan }).returns<RestorePlan>(),
  'restore.file': request({ chat, plan, path: z.string() }).returns<PlannedTexts>(),
  /**
   * All or nothing. Files without a decision are written as planned, and each conflict needs one. If a file
   * changed since the preview, this fails and the plan is refreshed under the same id.
   */
  'restore.apply': request({ chat, plan, decisions: z.array(decision) }).returns<{ written: number }>(),
};

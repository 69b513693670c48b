import type { AppliedEdit, SeenFile } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import { hashOf } from '../core/ids.ts';
import { describeEdit, unifiedDiff } from '../workspace/diff.ts';
import { displayPath } from '../workspace/paths.ts';
import { sameContent, type FileChange } from './draft.ts';
import type { Review } from './review.ts';
import type { Outcome, SettledCall } from './validate.ts';

const VERBS = { created: 'Created', modified: 'Edited', deleted: 'Deleted' } as const;

/** A file call whose proposal is part of a change. `paths` are real. */
export interface ComposedCall {
  id: string;
  tool: string;
  paths: string[];
  remark?: string;
}

export interface Landing {
  /** The accepted files as they stand after hooks. */
  written: FileChange[];
  /** From hooks and language servers. */
  feedback: (string | undefined)[];
}

interface FileReport {
  verdict: 'kept' | 'changed' | 'refused';
  text: string;
  edit?: AppliedEdit;
  seen?: SeenFile;
}

/** Tells the model exactly what was kept, changed and refused. A file's details go with its last call. */
export async function reportChange(
  chat: Chat,
  calls: ComposedCall[],
  proposed: FileChange[],
  review: Review,
  landing: Landing,
): Promise<SettledCall[]> {
  const byPath = (files: FileChange[]): Map<string, FileChange> =>
    new Map(files.map((file) => [file.path, file]));
  const accepted = byPath(review.accepted);
  const written = byPath(landing.written);
  const reports = new Map<string, FileReport>();
  for (const file of proposed) {
    reports.set(file.path, await reportFile(chat, file, accepted.get(file.path), written.get(file.path)));
  }

  const lastCallFor = new Map(calls.flatMap((call) => call.paths.map((path) => [path, call] as const)));
  return calls.map((call) => {
    const touched = call.paths.flatMap((path) => reports.get(path) ?? []);
    const own = call.paths.flatMap((path) => (lastCallFor.get(path) === call && reports.get(path)) || []);
    const lines = [
      ...own.map(({ text }) => text),
      touched.length === 0 && 'Nothing to write: the file already holds this.',
      touched.length > own.length && 'See the later result for the same file.',
      call.remark,
      ...(call === calls.at(-1) ? [...remarksOf(chat, review, proposed), ...landing.feedback] : []),
    ];
    const outcome: Outcome = {
      ...verdictOf(touched),
      text: lines.filter(Boolean).join('\n'),
      edits: own.flatMap(({ edit }) => edit ?? []),
      seen: own.flatMap(({ seen }) => seen ?? []),
    };
    return { id: call.id, outcome };
  });
}

async function reportFile(
  chat: Chat,
  proposed: FileChange,
  accepted?: FileChange,
  written?: FileChange,
): Promise<FileReport> {
  const path = displayPath(chat.project.root, proposed.path);
  if (!accepted || !written) {
    const who = chat.engine.interactive ? 'The user rejected' : 'Nobody is here to review';
    return { verdict: 'refused', text: `${who} the change to ${path}. Nothing was written to it.` };
  }

  const edit = await describeEdit(path, written.before, written.after);
  const lines = [`${VERBS[edit.kind]} ${path} (+${edit.added} -${edit.removed}).`];
  const asProposed = sameContent(proposed.after, accepted.after);
  if (!asProposed) {
    const diff = await unifiedDiff(path, proposed.after, accepted.after);
    lines.push(`The user refused or changed parts of it. From your proposal to what was written:\n${diff}`);
  }
  if (!sameContent(accepted.after, written.after)) {
    lines.push(`A hook then changed it:\n${await unifiedDiff(path, accepted.after, written.after)}`);
  }
  const seen = { path: written.path, hash: written.after && hashOf(written.after) };
  return { verdict: asProposed ? 'kept' : 'changed', text: lines.join('\n'), edit, seen };
}

function verdictOf(files: FileReport[]): Pick<Outcome, 'status' | 'summary'> {
  if (files.length === 0) return { status: 'ok', summary: 'no change' };
  if (files.every(({ verdict }) => verdict === 'refused')) return { status: 'denied', summary: 'rejected' };
  return {
    status: 'ok',
    summary: files.every(({ verdict }) => verdict === 'kept') ? 'applied' : 'applied with changes',
  };
}

function remarksOf(
  { engine }: Chat,
  { accepted, reasons, comments }: Review,
  proposed: FileChange[],
): string[] {
  const remarks = [
    ...reasons.map((reason) => `Reason: ${reason}`),
    ...comments.map(
      ({ path, line, code, text }) => `The user's comment on ${path}:${line} (${code.trim()}): ${text}`,
    ),
  ];
  const unexplained =
    engine.interactive && remarks.length === 0 && proposed.length > 0 && accepted.length === 0;
  return unexplained ? ['Do not propose it again. Ask what the user wants instead.'] : remarks;
}

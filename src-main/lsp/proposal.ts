import type { ProposalCheck } from '#shared/contract/diagnostics.ts';
import type { Chat } from '../chats/chat.ts';
import { messageOf } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { resolvePath } from '../workspace/paths.ts';
import type { ServerSpec } from './catalogue.ts';
import { problemsAdded, type ChangedFile } from './compare.ts';
import { languageServersOf } from './servers.ts';
import { withDeadline } from './until.ts';

const WAIT_MS = 30_000;

type ShownFile = ChangedFile & { shown: string };

/** What the language servers make of a review's files, before anything is written. */
export async function checkProposal(chat: Chat, approvalId: string): Promise<ProposalCheck[]> {
  const approval = chat.live.approvals.find(({ id }) => id === approvalId);
  if (approval?.kind !== 'review') return [];
  const { project, engine } = chat;
  const read = async (blob: string | null): Promise<Buffer | null> => (blob ? engine.blobs.get(blob) : null);
  const files = approval.files.map((file) => ({
    ...file,
    shown: file.path,
    path: resolvePath(project.root, file.path),
  }));

  // Once the review is answered, its check only keeps others waiting.
  const answered = new AbortController();
  const stopListening = engine.listen(() => {
    if (!chat.live.approvals.includes(approval)) answered.abort(new Error('The review is over.'));
  });
  try {
    const checks = languageServersOf(project)
      .group(files)
      .map(async ([spec, own]) => {
        const loaded = own.map(async (file) => ({
          ...file,
          before: await read(file.before),
          after: await read(file.after),
        }));
        return check(project, spec, await Promise.all(loaded), answered.signal);
      });
    return (await Promise.all(checks)).flat();
  } finally {
    stopListening();
  }
}

async function check(
  project: Project,
  spec: ServerSpec,
  files: ShownFile[],
  signal: AbortSignal,
): Promise<ProposalCheck[]> {
  const remaining = files.filter(({ after }) => after !== null);
  const unchecked = ({ shown }: ShownFile, note: string): ProposalCheck => ({
    path: shown,
    checked: false,
    note,
    problems: [],
  });
  try {
    if (spec.savedOnly)
      return remaining.map((file) =>
        unchecked(file, `The ${spec.id} language server checks only saved files.`),
      );
    const server = await languageServersOf(project).get(spec);
    if ('note' in server) return remaining.map((file) => unchecked(file, server.note));
    const added = await withDeadline(WAIT_MS, signal, (deadline) =>
      problemsAdded(server, files, { signal: deadline }),
    );
    return remaining.map((file) => {
      const problems = added.get(file.path);
      return problems
        ? { path: file.shown, checked: true, problems }
        : unchecked(file, 'The file is too large, or is not text.');
    });
  } catch (error) {
    return remaining.map((file) => unchecked(file, messageOf(error)));
  }
}

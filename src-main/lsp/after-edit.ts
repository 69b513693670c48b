import type { Chat } from '../chats/chat.ts';
import { messageOf } from '../core/errors.ts';
import { displayPath } from '../workspace/paths.ts';
import type { ServerSpec } from './catalogue.ts';
import { formatProblem, problemsAdded, type ChangedFile } from './compare.ts';
import { languageServersOf } from './servers.ts';
import { TOO_SLOW, until, withDeadline } from './until.ts';

const WAIT_MS = 4000;
const MAX_REPORTED = 15;

/** The errors that a written change added, for the model. Never rejects: trouble with a server is a notice. */
export async function newErrors(
  chat: Chat,
  files: ChangedFile[],
  signal: AbortSignal,
  waitMs = WAIT_MS,
): Promise<string | undefined> {
  const servers = languageServersOf(chat.project);
  servers.filesChanged(
    files.map(({ path, before, after }) => ({
      path,
      type: !before ? 'create' : after ? 'update' : 'delete',
    })),
  );

  const report = async (spec: ServerSpec, own: ChangedFile[], deadline: AbortSignal): Promise<string[]> => {
    const server = await until(servers.get(spec), deadline);
    if ('note' in server) return [];
    const added = await problemsAdded(server, own, { signal: deadline, withRecent: true });
    const errors = [...added].flatMap(([path, problems]) =>
      problems
        .filter(({ severity }) => severity === 'error')
        .map((each) => formatProblem(displayPath(chat.project.root, path), each)),
    );
    if (errors.length === 0) return [];
    const more = errors.length > MAX_REPORTED ? [`… and ${errors.length - MAX_REPORTED} more.`] : [];
    return ['New errors after this change:', ...errors.slice(0, MAX_REPORTED), ...more];
  };
  const explain = (error: unknown): string[] => {
    if (error === TOO_SLOW) return ['The language server did not finish checking this change in time.'];
    if (!signal.aborted) chat.top.warnOnce(`${messageOf(error)} The change was written, but not checked.`);
    return [];
  };

  try {
    const reports = servers
      .group(files)
      .map(([spec, own]) =>
        withDeadline(waitMs, signal, (deadline) => report(spec, own, deadline)).catch(explain),
      );
    return (await Promise.all(reports)).flat().join('\n') || undefined;
  } catch (error) {
    return explain(error)[0];
  }
}

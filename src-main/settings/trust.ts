import { join } from 'node:path';
import * as z from 'zod';
import type { TrustEntry } from '#shared/contract/settings.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import { startOf, type Project } from '../core/project.ts';
import { version } from './schemas.ts';
import { StoredFile } from './stored-file.ts';

/** Worktrees and branches hold different versions of one item, and each is asked about once. */
const VERSIONS_KEPT = 8;

/** Something that a project ships, which must not run until the user has seen it. */
export interface TrustItem {
  /** Stays the same when the content changes, as in `mcp:github`. */
  id: string;
  title: string;
  /** Exactly what would run. It is shown, so it holds no secret. */
  detail: string;
  /** What trust is pinned to. Only its hash is stored. */
  content: string;
}

type Shown = Pick<TrustEntry, 'id' | 'hash'>;

interface TrustFile {
  version: 1;
  items: Record<string, { title: string; detail: string; hashes: string[] }>;
  /** By id, the hash of what the user chose to keep off. */
  declined?: Record<string, string>;
}

function trustSchema(): z.ZodType<TrustFile> {
  const item = z.object({ title: z.string(), detail: z.string(), hashes: z.array(z.string()) });
  return z.object({
    version: version(),
    items: z.record(z.string(), item),
    declined: z.record(z.string(), z.string()).optional(),
  });
}

const stateOf = perOwner((origin: Project) => ({
  file: new StoredFile(join(origin.stateFolder, 'trust.json'), trustSchema, { version: 1, items: {} }),
  /** What was asked about in this run, by id. */
  asked: new Map<string, TrustItem>(),
  listeners: new Set<() => void>(),
}));

/** An item that is not trusted waits in `pendingTrust`, where the window or the command line reports it. */
export function isTrusted(project: Project, item: TrustItem): boolean {
  const trusted = isGranted(project, item);
  if (noteTrustItem(project, item) && !trusted && !project.engine.interactive && !isDeclined(project, item)) {
    const body = 'Skipped, since it is not trusted. Review it with /trust, or pass --trust for this run.';
    project.engine.emit({ type: 'notify', title: item.title, body, project: project.origin.root });
  }
  return trusted;
}

/** Puts an item up for review. Gives whether this run has not met it before. */
export function noteTrustItem(project: Project, item: TrustItem): boolean {
  const { asked } = stateOf(project.origin);
  const isNews = asked.get(item.id)?.content !== item.content;
  asked.set(item.id, item);
  if (isNews) project.engine.invalidate('trust.list', project.origin.root);
  return isNews;
}

export function grantTrust(project: Project, item: TrustItem): void {
  const { file, asked } = stateOf(project.origin);
  file.update(({ items, declined }) => {
    delete declined?.[item.id];
    const hashes = [...new Set([hashOf(item.content), ...(items[item.id]?.hashes ?? [])])];
    items[item.id] = { title: item.title, detail: item.detail, hashes: hashes.slice(0, VERSIONS_KEPT) };
  });
  asked.set(item.id, item);
  announce(project);
}

export function grantShown(project: Project, shown: Shown[]): void {
  for (const item of itemsShown(project, shown)) grantTrust(project, item);
}

/** Keeps the items off, and stops asking about them until they change. */
export function declineShown(project: Project, shown: Shown[]): void {
  const hashes = Object.fromEntries(
    itemsShown(project, shown).map(({ id, content }) => [id, hashOf(content)]),
  );
  stateOf(project.origin).file.update((stored) => (stored.declined = { ...stored.declined, ...hashes }));
  project.engine.invalidate('trust.list', project.origin.root);
}

export function revokeTrust(project: Project, id: string): void {
  stateOf(project.origin).file.update(({ items }) => delete items[id]);
  announce(project);
}

/** For an item that the project no longer ships, so that the user is not asked about it. */
export function withdrawTrustRequest(project: Project, id: string): void {
  if (stateOf(project.origin).asked.delete(id)) project.engine.invalidate('trust.list', project.origin.root);
}

/** Calls `listener` after each grant or revocation, until the project closes or the result is called. */
export function onTrustChange(project: Project, listener: () => void): () => void {
  const { listeners } = stateOf(project.origin);
  const stop = (): void => void listeners.delete(listener);
  listeners.add(listener);
  project.onClose(stop);
  return stop;
}

export function pendingTrust(project: Project): TrustItem[] {
  return untrusted(project).filter((item) => !isDeclined(project, item));
}

/** What is off, then what the user has agreed to. */
export function listTrust(project: Project): TrustEntry[] {
  const { items } = stateOf(project.origin).file.value;
  const off = untrusted(project).map((item): TrustEntry => {
    const { id, title, detail, content } = item;
    const waiting = items[id] ? 'changed' : 'new';
    return {
      id,
      title,
      detail,
      hash: hashOf(content),
      state: isDeclined(project, item) ? 'declined' : waiting,
    };
  });
  const granted = Object.entries(items)
    .filter(([id]) => !off.some((entry) => entry.id === id))
    .map(([id, { title, detail, hashes }]): TrustEntry => ({
      id,
      title,
      detail,
      hash: hashes[0] ?? '',
      state: 'trusted',
    }));
  return [...off, ...granted];
}

/** Refuses if any item has changed since the user saw it. */
function itemsShown(project: Project, shown: Shown[]): TrustItem[] {
  return shown.map(({ id, hash }) => {
    const item = stateOf(project.origin).asked.get(id);
    if (item && hashOf(item.content) === hash) return item;
    throw new UserError(`${item?.title ?? id} has changed since it was shown. Review it again.`);
  });
}

function untrusted(project: Project): TrustItem[] {
  return [...stateOf(project.origin).asked.values()].filter((item) => !isGranted(project, item));
}

function isDeclined(project: Project, { id, content }: TrustItem): boolean {
  return stateOf(project.origin).file.value.declined?.[id] === hashOf(content);
}

function isGranted(project: Project, { id, content }: TrustItem): boolean {
  const { engine, origin } = project;
  if (engine.flags.trust && origin.root === startOf(engine).root) return true;
  return stateOf(origin).file.value.items[id]?.hashes.includes(hashOf(content)) ?? false;
}

function announce(project: Project): void {
  project.engine.invalidate('trust.list', project.origin.root);
  for (const listener of stateOf(project.origin).listeners) listener();
}

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { DRAFTED_PANES, draftSchema, type Draft, type DraftedPane } from '#shared/contract/composer.ts';
import type { Chat } from '../chats/chat.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { BrokenFileError, readJsonFile, writeJsonFile } from '../settings/json-file.ts';
import { redactKeys } from '../settings/keys.ts';

const VERSION = 1;
const PRIVATE = 0o600;
const HISTORY_LENGTH = 200;
const LONGEST_HISTORY_ENTRY = 10_000;
/** A key that is still being typed is not yet known to `redactKeys`. */
const KEY_COMMAND = /^\s*\/(key|login)\s/im;

/** A chat with no messages is gone after a restart, so its draft waits for the project's next new chat. */
function draftPath(chat: Chat): string {
  return join(chat.project.origin.stateFolder, 'drafts', `${chat.log.saved ? chat.id : 'new'}.json`);
}

const lastUsedBy = perOwner((_chat: Chat): { path?: string } => ({}));

export function readDraft(chat: Chat): Draft | null {
  const path = (lastUsedBy(chat).path = draftPath(chat));
  return readUnlessBroken(path, z.object({ version: z.literal(VERSION), draft: draftSchema }))?.draft ?? null;
}

export function saveDraft(chat: Chat, { text, images, attachments }: Draft): void {
  const path = draftPath(chat);
  const lastUsed = lastUsedBy(chat);
  const draft = {
    text: KEY_COMMAND.test(text) ? '' : redactKeys(chat.engine, text),
    images,
    attachments: attachments.map((file) => ({ ...file, text: redactKeys(chat.engine, file.text) })),
  };
  if (draft.text || images.length + attachments.length > 0)
    writeJsonFile(path, { version: VERSION, draft }, PRIVATE);
  else rmSync(path, { force: true });
  if (lastUsed.path && lastUsed.path !== path) rmSync(lastUsed.path, { force: true });
  lastUsed.path = path;
}

function paneDraftPath(chat: Chat, pane: DraftedPane): string {
  return join(chat.project.origin.stateFolder, 'drafts', `${chat.id}.${pane}.json`);
}

export function readPaneDraft(chat: Chat, pane: DraftedPane): string | null {
  const schema = z.object({ version: z.literal(VERSION), json: z.string() });
  return readUnlessBroken(paneDraftPath(chat, pane), schema)?.json ?? null;
}

/** One that holds a key is not kept. Redacted, it could end up written to the user's file. */
export function savePaneDraft(chat: Chat, pane: DraftedPane, json: string | null): void {
  const path = paneDraftPath(chat, pane);
  if (json && chat.log.saved && redactKeys(chat.engine, json) === json)
    writeJsonFile(path, { version: VERSION, json }, PRIVATE);
  else rmSync(path, { force: true });
}

export function forgetDraft(chat: Chat): void {
  for (const path of [draftPath(chat), ...DRAFTED_PANES.map((pane) => paneDraftPath(chat, pane))])
    rmSync(path, { force: true });
}

function historyPath(project: Project): string {
  return join(project.origin.stateFolder, 'input-history.json');
}

export function readHistory(project: Project): string[] {
  const schema = z.object({ version: z.literal(VERSION), entries: z.array(z.string()) });
  return readUnlessBroken(historyPath(project), schema)?.entries ?? [];
}

export function addToHistory(project: Project, text: string): void {
  if (!text.trim() || text.length > LONGEST_HISTORY_ENTRY || KEY_COMMAND.test(text)) return;
  const entry = redactKeys(project.engine, text);
  const entries = [...readHistory(project).filter((older) => older !== entry), entry].slice(-HISTORY_LENGTH);
  writeJsonFile(historyPath(project), { version: VERSION, entries }, PRIVATE);
}

/** Nobody edits these files or would repair one, so a damaged one counts as empty and is replaced. */
function readUnlessBroken<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return readJsonFile(path, schema);
  } catch (error) {
    if (error instanceof BrokenFileError) return undefined;
    throw error;
  }
}

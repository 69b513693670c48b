import type { composerRequests } from '#shared/contract/composer.ts';
import { encloseFile, encloseMentions } from '../composer/enclosures.ts';
import {
  addToHistory,
  readDraft,
  readHistory,
  readPaneDraft,
  saveDraft,
  savePaneDraft,
} from '../composer/saved-input.ts';
import { searchFiles } from '../workspace/file-search.ts';
import type { Handlers } from './handlers.ts';

const FILES_OFFERED = 30;

export const composerHandlers: Handlers<typeof composerRequests> = {
  'composer.draft': ({ chat }, caller) => readDraft(caller.chat(chat)),
  'composer.saveDraft': ({ chat, draft }, caller) => saveDraft(caller.chat(chat), draft),
  'composer.paneDraft': ({ chat, pane }, caller) => readPaneDraft(caller.chat(chat), pane),
  'composer.savePaneDraft': ({ chat, pane, json }, caller) => savePaneDraft(caller.chat(chat), pane, json),
  'composer.history': ({ chat }, caller) => readHistory(caller.chat(chat).project),
  'composer.addToHistory': ({ chat, text }, caller) => addToHistory(caller.chat(chat).project, text),
  'composer.files': ({ chat, query }, caller) => searchFiles(caller.chat(chat).project, query, FILES_OFFERED),
  'composer.mentions': ({ chat, text }, caller) => encloseMentions(caller.chat(chat).project, text),
  'composer.attach': ({ name, base64 }, { engine }) =>
    encloseFile(engine, name, Buffer.from(base64, 'base64')),
};

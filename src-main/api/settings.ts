import type { settingsRequests } from '#shared/contract/settings.ts';
import { currentModel } from '../settings/models.ts';
import { preferencesOf, savePreferences } from '../settings/preferences.ts';
import { grantShown, listTrust, revokeTrust } from '../settings/trust.ts';
import type { Handlers } from './handlers.ts';

export const settingsHandlers: Handlers<typeof settingsRequests> = {
  'settings.get': (_, { engine }) => preferencesOf(engine),
  'settings.set': ({ patch }, { engine }) => savePreferences(engine, patch),

  'models.current': ({ chat }, caller) => currentModel(caller.chat(chat)),

  'trust.list': ({ project }, caller) => listTrust(caller.project(project)),
  'trust.grant': ({ project, items }, caller) => grantShown(caller.project(project), items),
  'trust.revoke': ({ project, id }, caller) => revokeTrust(caller.project(project), id),
};

import type { settingsRequests } from '#shared/contract/settings.ts';
import { switchModel } from '../chats/switch-model.ts';
import { listProviders, removeProvider, saveProviders, setKey } from '../settings/accounts.ts';
import { discoverModels, testDraft } from '../settings/drafts.ts';
import { readGlobalInstructions, saveGlobalInstructions } from '../settings/global-instructions.ts';
import { listChoices, modelDetails, overrideModel } from '../settings/model-choices.ts';
import { currentModel } from '../settings/models.ts';
import { findOffers } from '../settings/offers.ts';
import { cancelPull, listPulls, localModels, pullModel } from '../settings/ollama.ts';
import { preferencesOf, savePreferences } from '../settings/preferences.ts';
import { projectEnvOf } from '../settings/project-env.ts';
import { setupStatus } from '../settings/status.ts';
import { declineShown, grantShown, listTrust, revokeTrust } from '../settings/trust.ts';
import { announceSettings, watchSettings } from '../settings/watch.ts';
import type { Handlers } from './handlers.ts';

export const settingsHandlers: Handlers<typeof settingsRequests> = {
  'settings.get': (_, { engine }) => preferencesOf(engine),
  'settings.set': ({ patch }, { engine }) => savePreferences(engine, patch),
  'settings.status'({ chat: id }, caller) {
    const chat = caller.chat(id);
    watchSettings(chat.project);
    return setupStatus(chat);
  },
  'settings.instructions': (_, { engine }) => readGlobalInstructions(engine),
  'settings.saveInstructions': ({ text, base }, { engine }) => saveGlobalInstructions(engine, text, base),

  'providers.offers': ({ project }, caller) => findOffers(caller.project(project)),
  'providers.list': ({ project }, caller) => listProviders(caller.project(project)),
  'providers.discover': ({ draft }, { engine }) => discoverModels(engine, draft),
  'providers.test': ({ draft }, { engine }) => testDraft(engine, draft),
  async 'providers.save'({ chat: id, drafts }, caller) {
    const chat = caller.chat(id);
    const { ref, notes } = await saveProviders(caller.engine, drafts);
    if (!chat.live.busy) chat.configure({ model: ref });
    announceSettings(caller.engine);
    return notes;
  },
  'providers.setKey': ({ project, id, key }, caller) => setKey(caller.project(project), id, key),
  'providers.remove': async ({ project, id }, caller) =>
    void (await removeProvider(caller.project(project), id)),

  'models.current': ({ chat }, caller) => currentModel(caller.chat(chat)),
  'models.list': ({ chat }, caller) => listChoices(caller.chat(chat)),
  'models.choose': async ({ chat, ref }, caller) => void (await switchModel(caller.chat(chat), ref)),
  'models.details': ({ project, ref }, caller) => modelDetails(caller.project(project), ref),
  'models.override': ({ project, ref, overrides }, caller) =>
    overrideModel(caller.project(project), ref, overrides),

  'ollama.list': ({ project }, caller) => localModels(caller.project(project)),
  'ollama.pull': ({ project, name }, caller) => pullModel(caller.project(project), name),
  'ollama.pulls': (_, { engine }) => listPulls(engine),
  'ollama.cancel': ({ name }, { engine }) => cancelPull(engine, name),

  async 'trust.list'({ project: root }, caller) {
    const project = caller.project(root);
    await projectEnvOf(project);
    return listTrust(project);
  },
  'trust.grant': ({ project, items }, caller) => grantShown(caller.project(project), items),
  'trust.decline': ({ project, items }, caller) => declineShown(caller.project(project), items),
  'trust.revoke': ({ project, id }, caller) => revokeTrust(caller.project(project), id),
};

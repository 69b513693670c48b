import {
  autocomplete,
  confirm,
  intro,
  log,
  multiselect,
  outro,
  password,
  select,
  text,
} from '@clack/prompts';
import type { ProviderDraft, ProviderInfo } from '#shared/contract/settings.ts';
import { describeKey, hasKey } from '#shared/views/keys.ts';
import { count } from '#shared/words.ts';
import type { Engine } from '../../../core/engine.ts';
import type { Project } from '../../../core/project.ts';
import { listProviders, removeProvider, saveProviders } from '../../../settings/accounts.ts';
import { discoverModels, testDraft } from '../../../settings/drafts.ts';
import { findOffers } from '../../../settings/offers.ts';
import { ask, attempt } from './prompts.ts';

const TYPE_AN_ID = '\0';

export async function runLogin(project: Project): Promise<void> {
  const { engine } = project;
  intro('Set up Cass');
  const providers = (await listProviders(project)).filter(({ temporary }) => !temporary);
  const offers = await findOffers(project);
  const hintFor = ({ id, key, saved }: ProviderInfo): string | undefined =>
    offers.find((offer) => offer.id === id)?.found ?? (saved || hasKey(key) ? describeKey(key) : undefined);
  const chosen = await ask(
    multiselect({
      message: 'Which providers do you want to use? Space selects, Enter goes on.',
      options: [
        ...providers.map((provider) => ({
          value: provider.id,
          label: provider.name,
          hint: hintFor(provider),
        })),
        { value: '', label: 'Custom endpoint', hint: 'Any OpenAI-compatible server' },
      ],
      initialValues: offers.flatMap(({ id, model }) => (id && model ? id : [])),
    }),
  );

  const drafts: ProviderDraft[] = [];
  for (const id of chosen) {
    const provider = providers.find((one) => one.id === id);
    const baseUrl = offers.find((offer) => offer.id === id)?.baseUrl ?? provider?.baseUrl ?? '';
    const draft = await fillIn(
      engine,
      { id: provider?.id, name: provider?.name ?? '', baseUrl, key: '', model: provider?.defaultModel ?? '' },
      provider,
    );
    if (draft) drafts.push(draft);
  }
  const [only, second] = drafts;
  if (!only) return outro('Nothing was changed.');
  const options = drafts.map((draft) => ({ value: draft, label: draft.model, hint: draft.name }));
  const first = second ? await ask(select({ message: 'Which model should new chats use?', options })) : only;
  const { ref, notes } = await saveProviders(engine, [...new Set([first, ...drafts])]);
  for (const note of notes) log.info(note);
  outro(`Ready, with ${ref}. Run \`cass\` in a project to start a chat.`);
}

export async function runLogout(project: Project): Promise<void> {
  intro('Remove providers');
  const saved = (await listProviders(project)).filter((provider) => provider.saved);
  if (saved.length === 0) return outro('No provider is saved.');
  const options = saved.map(({ id, name, key }) => ({ value: id, label: name, hint: describeKey(key) }));
  const ids = await ask(multiselect({ message: 'Which ones? Space selects, Enter goes on.', options }));
  const message = `Remove ${count(ids.length, 'provider')}, with the models and keys saved there?`;
  if (!(await ask(confirm({ message })))) return outro('Nothing was changed.');
  for (const id of ids) log.success(await removeProvider(project, id));
  outro('Done.');
}

/** Undefined when the user skips this provider. */
async function fillIn(
  engine: Engine,
  start: ProviderDraft,
  provider?: ProviderInfo,
): Promise<ProviderDraft | undefined> {
  log.step(provider?.name ?? 'Custom endpoint');
  for (let draft = start; ;) {
    draft = await askAccess(draft, provider);
    const model = await askModel(engine, draft);
    if (model === undefined) continue;
    const filled = (draft = { ...draft, model });
    const test = (): Promise<boolean> => testDraft(engine, filled).then(() => true);
    if (await attempt(engine, `Checking ${model}`, test, () => `${model} works`)) return draft;

    const options = [
      { value: 'change', label: 'Change the details' },
      { value: 'keep', label: 'Save it anyway' },
      { value: 'skip', label: 'Leave this provider out' },
    ];
    const next = await ask(select({ message: 'What now?', options }));
    if (next !== 'change') return next === 'keep' ? draft : undefined;
  }
}

async function askAccess(draft: ProviderDraft, provider?: ProviderInfo): Promise<ProviderDraft> {
  let { name, baseUrl, key } = draft;
  if (!provider?.keyPage && provider?.key.type !== 'codex') {
    const validate = (url = ''): string | undefined =>
      /^https?:\/\/\S+$/.test(url.trim()) ? undefined : 'Start with http:// or https://.';
    baseUrl = await ask(
      text({ message: 'Address', placeholder: 'https://example.com/v1', initialValue: baseUrl, validate }),
    );
  }
  if (!provider)
    name = await ask(text({ message: 'Name', initialValue: name || URL.parse(baseUrl.trim())?.hostname }));
  if (!provider?.local && provider?.key.type !== 'codex') {
    const current = key ? 'What you typed' : describeKey(provider?.key ?? { type: 'missing' });
    key =
      (await ask(password({ message: `API key or $VARIABLE (Enter leaves it as is: ${current})` }))) || key;
  }
  return { ...draft, name, baseUrl, key };
}

/** Undefined when the user wants to change the address or the key first. */
async function askModel(engine: Engine, draft: ProviderDraft): Promise<string | undefined> {
  const discover = (): Promise<string[]> => discoverModels(engine, draft);
  const ids = await attempt(
    engine,
    'Looking for models',
    discover,
    ({ length }) => `Found ${count(length, 'model')}`,
  );
  const typed = { value: TYPE_AN_ID, label: 'Type a model id' };
  const others = [
    { value: 'retry', label: 'Try again' },
    { value: 'change', label: 'Change the address or the key' },
    typed,
  ];
  const answer = ids?.length
    ? await ask(
        autocomplete({
          message: 'Model',
          maxItems: 10,
          options: [...ids.map((value) => ({ value })), typed],
        }),
      )
    : await ask(select({ message: 'What now?', options: others }));
  if (!answer || answer === TYPE_AN_ID) {
    const validate = (id = ''): string | undefined =>
      id.trim() ? undefined : 'Type the id that the provider uses.';
    return ask(text({ message: 'Model id', initialValue: draft.model, validate }));
  }
  if (ids?.length) return answer;
  return answer === 'retry' ? askModel(engine, draft) : undefined;
}

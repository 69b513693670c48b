import type { ModelChoice, ModelOverrides } from '#shared/contract/settings.ts';
import type { ModelFacts, ModelInfo } from '#shared/models.ts';
import type { Effort } from '#shared/options.ts';
import type { Engine } from '../core/engine.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { catalogueOf } from '../providers/catalogue.ts';
import { ensureListed, saveDefault } from './accounts.ts';
import { priceKeyOf, providerIn, refOf, type Choice } from './choice.ts';
import { filesOf, requireSoundFiles } from './home-files.ts';
import { requireAccess } from './keys.ts';
import { forgetListing, knownListing } from './listings.ts';
import { describeModel, findListed, modelEntryOf } from './model-info.ts';
import { choose, providersWithKeys, type ModelUser } from './models.ts';
import type { Provider } from './providers.ts';
import { scopeOf } from './scope.ts';
import { announceSettings } from './watch.ts';

/** The models of each provider that is set up, starting with the provider of the model in use. */
export async function listChoices({ project, options }: ModelUser): Promise<ModelChoice[]> {
  const { engine } = project;
  const scope = await scopeOf(project);
  const current = await choose(scope, options.model).catch(() => undefined);
  const keyed = providersWithKeys(scope);
  const usable = scope.providers.filter(
    (provider) => provider.source !== 'preset' || keyed.includes(provider),
  );
  const providers = [...new Set([...(current ? [current.provider] : []), ...usable])];
  const lists = providers.map((provider) =>
    choicesOf(engine, provider, provider === current?.provider ? [current.id] : []),
  );
  return (await Promise.all(lists)).flat();
}

/** `notes` say what may stop the model from working, and `effort` is the one that `models.json` gives it. */
export async function makeDefault(
  { project, options }: ModelUser,
  ref: string,
): Promise<{ info: ModelInfo; effort?: Effort; notes: string[] }> {
  const { engine } = project;
  requireSoundFiles(engine);
  const scope = await scopeOf(project);
  // A bare name stays with the provider that this chat uses, whatever the default is.
  const current = await choose(scope, options.model).catch(() => undefined);
  const choice = await choose({ ...scope, home: current?.provider.id ?? scope.home }, ref);
  const info = await describeModel(engine, choice, engine.flags.contextWindow);
  saveDefault(engine, choice, providerIn(scope, scope.home));
  const effort = modelEntryOf(engine, choice)?.reasoning?.default_effort;
  const from = scope.model?.from;
  const overruled =
    from && !from.endsWith('.json') ? [`New chats follow ${from} for as long as it is set.`] : [];
  return { info, effort, notes: [...(await doubtsAbout(engine, choice, info)), ...overruled] };
}

export async function modelDetails(
  project: Project,
  ref: string,
): Promise<{ info: ModelInfo; overrides: ModelOverrides }> {
  const { engine } = project;
  const choice = await choose(await scopeOf(project), ref);
  const info = await describeModel(engine, choice, engine.flags.contextWindow);
  return {
    info,
    overrides: {
      contextWindow: modelEntryOf(engine, choice)?.context_length ?? undefined,
      price: info.price,
    },
  };
}

export async function overrideModel(
  project: Project,
  ref: string,
  { contextWindow, price }: ModelOverrides,
): Promise<void> {
  const { engine } = project;
  requireSoundFiles(engine);
  const choice = await choose(await scopeOf(project), ref);
  const { provider, id } = choice;
  const { models, settings } = filesOf(engine);
  const before = modelEntryOf(engine, choice);
  if (contextWindow !== (before?.context_length ?? undefined)) {
    if (provider.source === 'run')
      throw new UserError(
        `${provider.name} is not a saved provider. Pass --context-window, or add it with /login.`,
      );
    ensureListed(engine, provider);
    models.update((file) => {
      const entry = file.models.find(
        (model) => model.provider === before?.provider && model.id === before.id,
      );
      if (entry) entry.context_length = contextWindow;
      else file.models.push({ id, provider: provider.id, context_length: contextWindow });
    });
  }
  settings.update((file) => {
    if (price) file.prices = { ...file.prices, [priceKeyOf(choice)]: price };
    else delete file.prices?.[priceKeyOf(choice)];
  });
  announceSettings(engine);
}

async function choicesOf(engine: Engine, provider: Provider, extra: string[]): Promise<ModelChoice[]> {
  if (provider.preset?.local) forgetListing(engine, provider);
  const catalogue = provider.preset ? await catalogueOf(provider.preset.id) : [];
  const listing = await knownListing(engine, provider);
  const facts = new Map<string, ModelFacts>(catalogue.map((model) => [model.id, model]));
  for (const model of listing) facts.set(model.id, { ...facts.get(model.id), ...model });
  const offered = (listing.length > 0 ? listing : catalogue)
    .filter(({ tools }) => tools !== false)
    .map(({ id }) => id);
  const ids = new Set([...provider.models, ...extra.filter((id) => !offered.includes(id)), ...offered]);
  return [...ids].map((id) => {
    const entry = provider.models.includes(id) ? modelEntryOf(engine, { provider, id }) : undefined;
    return {
      ref: refOf({ provider, id }),
      id,
      name: entry?.display_name || (facts.get(id)?.name ?? id),
      providerName: provider.name,
      contextWindow: entry?.context_length ?? facts.get(id)?.contextWindow,
    };
  });
}

async function doubtsAbout(engine: Engine, { provider, id }: Choice, info: ModelInfo): Promise<string[]> {
  const lacking = await requireAccess(engine, provider).catch(messageOf);
  if (lacking) return [lacking];
  if (!info.tools) return ['It cannot call tools, so it can talk but not read or edit files.'];
  const listing = await knownListing(engine, provider);
  const isUnlisted = listing.length > 0 && !findListed(listing, id);
  return isUnlisted ? [`${provider.name} does not list this model. Check its name.`] : [];
}

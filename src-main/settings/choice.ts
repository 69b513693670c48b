import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { ENDPOINT, type Provider } from './providers.ts';

/** Ollama has a model called `mistral`. These are its tags, not models of the provider Mistral. */
const OLLAMA_MISTRAL = /^mistral:(latest|instruct|text|v?\d)/i;

export interface ModelName {
  name: string;
  /** Set when the source also says whose model it is, so that `name` is not split. */
  provider?: string;
  /** The flag, variable or file that gave it. */
  from: string;
}

/** The providers and default models that hold in one project. */
export interface Scope {
  engine: Engine;
  providers: Provider[];
  /** Includes the ids of providers that have been removed. */
  pastIds: string[];
  /** The id of the provider that gets a model name which no other provider lists. */
  home?: string;
  /** `home` gets every name without a provider, even those that another lists. */
  homeTakesAll?: boolean;
  model?: ModelName;
  vision?: ModelName;
}

export interface Choice {
  provider: Provider;
  id: string;
}

/** Letter case matters only where it tells two items apart. */
export function findById<Item extends { id: string }>(items: Item[], id: string): Item | undefined {
  return (
    items.find((item) => item.id === id) ?? items.find((item) => item.id.toLowerCase() === id.toLowerCase())
  );
}

export function providerIn(scope: Scope, id: string | null | undefined): Provider | undefined {
  return findById(scope.providers, id ?? '');
}

export function requireProvider(scope: Scope, id: string, namedIn?: string): Provider {
  const provider = providerIn(scope, id);
  if (provider) return provider;
  throw new UserError(
    `There is no provider called "${id}"${namedIn ? `, which ${namedIn} names` : ''}. Add it with /login or \`cass login\`.`,
  );
}

/** Splits only on a known provider's id, since model names hold colons too. */
export function splitRef(scope: Scope, given: string): { provider?: Provider; id: string } {
  const ref = given.trim();
  if (!ref) throw new UserError('The model name is empty. Give a name, or provider:model.');
  const [prefix = '', id] = ref.split(/:(.*)/s);
  if (id === undefined || OLLAMA_MISTRAL.test(ref)) return { id: ref };
  const provider = providerIn(scope, prefix);
  if (provider && !id) throw new UserError(`Name a model after "${ref}". /model lists them.`);
  if (provider) return { provider, id: id.trim() };
  if (scope.pastIds.includes(prefix))
    throw new UserError(
      `The provider "${prefix}" has been removed. Add it again with /login, or choose another model with /model.`,
    );
  if (prefix !== ENDPOINT) return { id: ref };
  throw new UserError(
    `${id} ran at an address that is not set now. Pass --base-url again, or choose a model with /model.`,
  );
}

/** Undefined when nothing says whose model this is. */
export function choiceFor(scope: Scope, { name, provider, from }: ModelName): Choice | undefined {
  if (provider) {
    const owner = requireProvider(scope, provider, from);
    const isRef = name.startsWith(`${owner.id}:`) && !OLLAMA_MISTRAL.test(name);
    return { provider: owner, id: isRef ? name.slice(owner.id.length + 1) : name };
  }
  const { provider: named, id } = splitRef(scope, name);
  const home = providerIn(scope, scope.home);
  const staysHome = scope.homeTakesAll || home?.models.includes(id);
  const owner =
    named ?? (staysHome ? home : (scope.providers.find(({ models }) => models.includes(id)) ?? home));
  return owner && { provider: owner, id };
}

/** All addresses from flags and variables share one id, but not their prices. */
export function priceKeyOf(choice: Choice): string {
  return choice.provider.id === ENDPOINT ? `${choice.id} at ${choice.provider.baseUrl}` : refOf(choice);
}

export function refOf({ provider, id }: Choice): string {
  return `${provider.id}:${id}`;
}

import * as z from 'zod';
import { EFFORTS } from '#shared/options.ts';
import { PREFERENCE_SPECS, type PreferenceControl } from '#shared/preferences.ts';

// Each schema is a function, so that a start without the file never builds it.

export type ConfigFile = z.infer<ReturnType<typeof configSchema>>;
export type SettingsFile = z.infer<ReturnType<typeof settingsSchema>>;
export type ProvidersFile = z.infer<ReturnType<typeof providersSchema>>;
export type ProviderEntry = ProvidersFile['providers'][number];
export type ModelsFile = z.infer<ReturnType<typeof modelsSchema>>;
export type ModelEntry = ModelsFile['models'][number];
export type KeysFile = z.infer<ReturnType<typeof keysSchema>>;

export function configSchema() {
  return fields({
    default_provider: name().nullish(),
    default_model: name().nullish(),
    provider: name().nullish(),
    model: name().nullish(),
    base_url: address().nullish(),
    api_key_env: name().nullish(),
    ...preferenceFields('config'),
  });
}

export function settingsSchema() {
  const price = z.number().nonnegative();
  return fields({
    version: version().optional(),
    ...preferenceFields('settings'),
    prices: z
      .record(z.string(), fields({ input: price, cached: price.optional(), output: price }))
      .optional(),
    /** The model last chosen at each address that only a flag or a variable names. */
    endpointModels: z.record(z.string(), name()).optional(),
  });
}

export function providersSchema() {
  const provider = fields({
    id: name(),
    name: z.string().nullish(),
    kind: z.enum(['openai-compatible', 'chatgpt-codex', 'cassady-api']),
    base_url: address(),
    api_key: z.string().trim().nullish(),
    default_model: name().nullish(),
    models: z.array(name()).optional(),
  });
  return fields({ providers: z.array(provider).check(unique(({ id }) => id)) });
}

export function modelsSchema() {
  const model = fields({
    id: name(),
    provider: name(),
    display_name: z.string().nullish(),
    context_length: z.int().positive().nullish(),
    max_output_tokens: z.int().positive().nullish(),
    supports_tools: z.boolean().optional(),
    supports_streaming: z.boolean().optional(),
    reasoning: fields({
      supported: z.boolean().optional(),
      required: z.boolean().optional(),
      default_effort: z.enum(EFFORTS).optional(),
      request_format: z.enum(['reasoning_effort', 'reasoning_object']).optional(),
    }).nullish(),
    fast_mode: fields({ supported: z.boolean().optional() }).nullish(),
  });
  return fields({ models: z.array(model).check(unique(({ provider, id }) => `${provider}:${id}`)) });
}

/** A key is tied to the `origin` that it was entered for. Without `key`, it is in the keychain. */
export function keysSchema() {
  const entry = z.object({
    provider: z.string(),
    origin: z.string(),
    key: z.string().optional(),
    savedAt: z.number().optional(),
  });
  return z.object({ version: version(), keys: z.array(entry) });
}

export function version(): z.ZodLiteral<1> {
  return z.literal(1, 'this version of Cass reads only version 1');
}

function address(): z.ZodURL {
  return z.url({ protocol: /^https?$/, error: 'expected an address that starts with http:// or https://' });
}

export function preferenceSchema(control: PreferenceControl): z.ZodType {
  switch (control.type) {
    case 'switch':
      return z.boolean();
    case 'choice':
      return z.enum(control.choices);
    case 'count':
      return z.int('expected a whole number').positive('expected a number above 0');
    case 'amount':
      return z.number().positive('expected a number above 0');
    case 'share':
      return z.number().positive('expected a share above 0').max(1, 'expected at most 1, which is 100%');
    case 'text':
      return name();
    case 'list':
      return z.array(name());
  }
}

function preferenceFields(file: 'config' | 'settings'): Record<never, z.ZodType> {
  return Object.fromEntries(
    PREFERENCE_SPECS.filter(([, { configKey }]) => (configKey ? 'config' : 'settings') === file).map(
      ([key, { configKey, control }]) => [configKey ?? key, preferenceSchema(control).nullish()],
    ),
  );
}

function name(): z.ZodString {
  return z.string().trim().min(1, 'it is empty');
}

/** Keeps keys that it does not know, unless one is a known key in another spelling, which would be lost in silence. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$loose> {
  const plain = (key: string): string => key.toLowerCase().replaceAll(/[\s_-]/g, '');
  const known = new Map(Object.keys(shape).map((key) => [plain(key), key]));
  return z.looseObject(shape).superRefine((value, context) => {
    for (const key of Object.keys(value)) {
      const meant = known.get(plain(key)) ?? key;
      if (meant !== key) context.addIssue({ code: 'custom', path: [key], message: `write it as "${meant}"` });
    }
  });
}

function unique<Item>(keyOf: (item: Item) => string): z.core.$ZodCheck<Item[]> {
  return z.superRefine((items: Item[], context) => {
    const seen = new Set<string>();
    for (const [index, key] of items.map(keyOf).entries()) {
      if (seen.has(key))
        context.addIssue({ code: 'custom', path: [index, 'id'], message: `${key} is listed twice` });
      seen.add(key);
    }
  });
}

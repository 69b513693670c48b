export type Protocol = 'chat-completions' | 'responses' | 'anthropic' | 'ollama';

/** How a server departs from its protocol. With none, it gets only what every server takes. */
export interface Quirks {
  /** The shape of the effort in Chat Completions. The default is `reasoning_effort`. */
  effort?: 'reasoning_object' | 'gemini' | 'deepseek' | 'together' | 'enable_thinking' | 'unsent';
  /** The default is to send reasoning back in the field that it came in. */
  echo?: 'never' | 'always' | 'chunks';
  /** In place of `max_tokens`. */
  limitField?: 'max_completion_tokens';
  /** The field that names the chat, for the prompt cache. */
  cacheField?: 'prompt_cache_key' | 'session_id';
  sessionHeader?: string;
  /** Claude models behind this server cache only when asked. */
  cacheControl?: boolean;
  /** It reports usage unasked, and refuses to be asked. */
  usageUnasked?: boolean;
  /** It refuses a user message right after a tool's result. */
  strictTurns?: boolean;
  /** Every call must come back with a thought signature. */
  signedCalls?: boolean;
  /** It serves each model in the protocol of that model's maker. */
  protocolByModel?: boolean;
}

export interface Preset {
  id: string;
  name: string;
  protocol: Protocol;
  baseUrl: string;
  /** Addresses that it had before, or that other tools use for it. */
  otherUrls?: string[];
  /** Where its key is looked for, in order. Empty when it takes none. */
  keyVariables: string[];
  /** Where a key is made. */
  keyPage?: string;
  /** It runs on the user's machine. */
  local?: boolean;
  /** A good model for coding, to start with. */
  defaultModel?: string;
  /** Its models have a fast mode. */
  fast?: boolean;
  quirks?: Quirks;
}

/** Everything needed to reach one provider. */
export interface Endpoint {
  /** The `provider` of `provider:model`. */
  id: string;
  /** For messages. */
  name: string;
  protocol: Protocol;
  baseUrl: string;
  apiKey?: string;
  /** The Codex app's folder, for an endpoint that uses its sign-in in place of a key. */
  codexHome?: string;
  /** Laid over the quirks of the preset with this base URL or id. */
  quirks?: Quirks;
}

const OPENCODE = {
  protocol: 'chat-completions',
  keyVariables: ['OPENCODE_API_KEY'],
  keyPage: 'https://opencode.ai/auth',
} satisfies Partial<Preset>;

export const PRESETS: readonly Preset[] = [
  {
    id: 'anthropic',
    name: 'Anthropic',
    protocol: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    defaultModel: 'claude-sonnet-5-6',
    keyVariables: ['ANTHROPIC_API_KEY'],
    keyPage: 'https://platform.claude.com/settings/keys',
  },
  {
    id: 'openai',
    name: 'OpenAI',
    protocol: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    defaultModel: 'gpt-6.2-sol',
    fast: true,
    keyVariables: ['OPENAI_API_KEY'],
    keyPage: 'https://platform.openai.com/api-keys',
    quirks: { cacheField: 'prompt_cache_key' },
  },
  {
    id: 'chatgpt-codex',
    name: 'ChatGPT Codex',
    protocol: 'responses',
    baseUrl: 'https://chatgpt.com/backend-api/codex',
    defaultModel: 'gpt-6.2-sol',
    fast: true,
    otherUrls: ['https://chatgpt.com/backend-api/codex/responses'],
    keyVariables: [],
    quirks: { cacheField: 'prompt_cache_key', sessionHeader: 'session-id' },
  },
  {
    id: 'google',
    name: 'Google Gemini',
    protocol: 'chat-completions',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    defaultModel: 'gemini-pro-latest',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    keyPage: 'https://aistudio.google.com/apikey',
    quirks: { effort: 'gemini', echo: 'never', signedCalls: true },
  },
  {
    id: 'xai',
    name: 'xAI',
    protocol: 'responses',
    baseUrl: 'https://api.x.ai/v1',
    defaultModel: 'grok-4.7',
    keyVariables: ['XAI_API_KEY'],
    keyPage: 'https://console.x.ai',
    quirks: { cacheField: 'prompt_cache_key' },
  },
  {
    id: 'openrouter',
    name: 'OpenRouter',
    protocol: 'chat-completions',
    baseUrl: 'https://openrouter.ai/api/v1',
    defaultModel: 'anthropic/claude-sonnet-5.6',
    keyVariables: ['OPENROUTER_API_KEY'],
    keyPage: 'https://openrouter.ai/keys',
    quirks: { effort: 'reasoning_object', cacheField: 'session_id', cacheControl: true },
  },
  {
    id: 'deepseek',
    name: 'DeepSeek',
    protocol: 'chat-completions',
    baseUrl: 'https://api.deepseek.com',
    defaultModel: 'deepseek-v4-pro',
    otherUrls: ['https://api.deepseek.com/v1'],
    keyVariables: ['DEEPSEEK_API_KEY'],
    keyPage: 'https://platform.deepseek.com/api_keys',
    quirks: { effort: 'deepseek', echo: 'always' },
  },
  {
    id: 'mistral',
    name: 'Mistral',
    protocol: 'chat-completions',
    baseUrl: 'https://api.mistral.ai/v1',
    defaultModel: 'mistral-large-latest',
    keyVariables: ['MISTRAL_API_KEY'],
    keyPage: 'https://console.mistral.ai/api-keys',
    quirks: { echo: 'chunks', cacheField: 'prompt_cache_key', usageUnasked: true, strictTurns: true },
  },
  {
    id: 'fireworks',
    name: 'Fireworks',
    protocol: 'chat-completions',
    baseUrl: 'https://api.fireworks.ai/inference/v1',
    defaultModel: 'accounts/fireworks/models/kimi-k3',
    keyVariables: ['FIREWORKS_API_KEY'],
    keyPage: 'https://app.fireworks.ai/settings/users/api-keys',
    quirks: { cacheField: 'prompt_cache_key' },
  },
  {
    id: 'groq',
    name: 'Groq',
    protocol: 'chat-completions',
    baseUrl: 'https://api.groq.com/openai/v1',
    defaultModel: 'openai/gpt-oss-120b',
    keyVariables: ['GROQ_API_KEY'],
    keyPage: 'https://console.groq.com/keys',
    quirks: { echo: 'never', limitField: 'max_completion_tokens' },
  },
  {
    id: 'cerebras',
    name: 'Cerebras',
    protocol: 'chat-completions',
    baseUrl: 'https://api.cerebras.ai/v1',
    defaultModel: 'gpt-oss-120b',
    keyVariables: ['CEREBRAS_API_KEY'],
    keyPage: 'https://cloud.cerebras.ai',
    quirks: { limitField: 'max_completion_tokens' },
  },
  {
    id: 'together',
    name: 'Together',
    protocol: 'chat-completions',
    baseUrl: 'https://api.together.ai/v1',
    defaultModel: 'moonshotai/Kimi-K3',
    otherUrls: ['https://api.together.xyz/v1'],
    keyVariables: ['TOGETHER_API_KEY'],
    keyPage: 'https://api.together.ai/settings/api-keys',
    quirks: { effort: 'together' },
  },
  {
    id: 'novita',
    name: 'Novita',
    protocol: 'chat-completions',
    baseUrl: 'https://api.novita.ai/openai/v1',
    otherUrls: ['https://api.novita.ai/v3/openai'],
    keyVariables: ['NOVITA_API_KEY'],
    keyPage: 'https://novita.ai/settings/key-management',
    quirks: { effort: 'enable_thinking' },
  },
  {
    ...OPENCODE,
    id: 'opencode-zen',
    name: 'OpenCode Zen',
    baseUrl: 'https://opencode.ai/zen/v1',
    defaultModel: 'claude-sonnet-5-6',
    quirks: { protocolByModel: true, sessionHeader: 'x-opencode-session' },
  },
  {
    ...OPENCODE,
    id: 'opencode-go',
    name: 'OpenCode Go',
    baseUrl: 'https://opencode.ai/zen/go/v1',
    defaultModel: 'kimi-k3',
    quirks: { protocolByModel: true, sessionHeader: 'x-opencode-session', echo: 'always' },
  },
  {
    id: 'ollama',
    name: 'Ollama',
    protocol: 'ollama',
    baseUrl: 'http://localhost:11434',
    otherUrls: ['http://localhost:11434/v1', 'http://127.0.0.1:11434', 'http://127.0.0.1:11434/v1'],
    keyVariables: [],
    local: true,
  },
  {
    id: 'llama-cpp',
    name: 'llama.cpp',
    protocol: 'chat-completions',
    baseUrl: 'http://localhost:9931/v1',
    otherUrls: ['http://localhost:8080/v1'],
    keyVariables: [],
    local: true,
  },
  {
    id: 'lm-studio',
    name: 'LM Studio',
    protocol: 'chat-completions',
    baseUrl: 'http://localhost:1234/v1',
    keyVariables: [],
    local: true,
    quirks: { effort: 'unsent' },
  },
];

/** Finds the preset by its address, so that an entry under any name gets it, or else by its id. */
export function presetOf({ id, baseUrl }: { id?: string; baseUrl?: string }): Preset | undefined {
  const url = baseUrl?.replace(/\/+$/, '') ?? '';
  return (
    PRESETS.find((preset) => preset.baseUrl === url || preset.otherUrls?.includes(url)) ??
    PRESETS.find((preset) => preset.id === id)
  );
}

export function quirksOf(endpoint: Endpoint): Quirks {
  return { ...presetOf(endpoint)?.quirks, ...endpoint.quirks };
}

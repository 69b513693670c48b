import { ACCESS_MODES, EFFORTS, type AccessMode, type Effort } from './options.ts';

const THEMES = ['system', 'light', 'dark'] as const;

export interface Preferences {
  theme: (typeof THEMES)[number];
  showReasoning: boolean;
  notifications: boolean;
  editorCommand?: string;
  uiResultLimit: number;

  defaultEffort: Effort;
  fast: boolean;
  visionModel?: string;
  costCap?: number;
  tokenCap?: number;

  defaultMode: AccessMode;
  applyEditsAtOnce: boolean;
  askBeforeEveryTool: boolean;
  confirmDestructive: boolean;
  sandbox: boolean;
  passThroughEnv: string[];

  compactAt: number;
  modelResultLimit: number;
  contextMessageLimit?: number;
  languageServers: boolean;
  checkpointStoreMb: number;
}

export type PreferenceName = keyof Preferences;
/** Null puts a preference back to its default. */
export type PreferencesPatch = { [Name in PreferenceName]?: Preferences[Name] | null };

export type PreferenceSection = 'general' | 'models' | 'permissions' | 'agent';

export type PreferenceControl =
  | { type: 'switch' }
  | { type: 'choice'; choices: readonly string[] }
  /** Numbers are positive. A `share` is at most 1, and is shown as a percentage. */
  | { type: 'count' | 'amount' | 'share'; unit: string; placeholder?: string }
  | { type: 'text' | 'list'; placeholder: string };

export interface PreferenceSpec<Value = unknown> {
  section: PreferenceSection;
  label: string;
  help: string;
  control: PreferenceControl;
  default: Value;
  /** Its key in `config.json`. Without one, it is kept in `settings.json` under its own name. */
  configKey?: string;
}

/** The settings screen, the checks on the files and the manual's table all follow this one list. */
export const PREFERENCES: { [Name in PreferenceName]: PreferenceSpec<Preferences[Name]> } = {
  theme: {
    section: 'general',
    label: 'Theme',
    help: 'Light, dark, or whichever your system uses.',
    control: { type: 'choice', choices: THEMES },
    default: 'system',
  },
  showReasoning: {
    section: 'general',
    label: 'Show reasoning',
    help: "Unfold the model's reasoning in the transcript.",
    control: { type: 'switch' },
    default: false,
    configKey: 'show_reasoning',
  },
  notifications: {
    section: 'general',
    label: 'Notifications',
    help: 'Tell you when a chat finishes or needs you while you look elsewhere.',
    control: { type: 'switch' },
    default: true,
  },
  editorCommand: {
    section: 'general',
    label: 'Editor command',
    help: 'Opens a file that you click, as in: code -g {path}:{line}',
    control: { type: 'text', placeholder: 'Automatic' },
    default: undefined,
  },
  uiResultLimit: {
    section: 'general',
    label: 'Tool output shown',
    help: 'Longer output is folded in the transcript.',
    control: { type: 'count', unit: 'characters' },
    default: 4000,
    configKey: 'ui_tool_result_limit',
  },

  defaultEffort: {
    section: 'models',
    label: 'Reasoning effort',
    help: 'The effort that a new chat starts with.',
    control: { type: 'choice', choices: EFFORTS },
    default: 'medium',
    configKey: 'default_reasoning_effort',
  },
  fast: {
    section: 'models',
    label: 'Fast mode',
    help: 'Ask for priority processing where the model offers it. It can cost more.',
    control: { type: 'switch' },
    default: false,
    configKey: 'default_fast_mode',
  },
  visionModel: {
    section: 'models',
    label: 'Vision model',
    help: 'Describes images for the coding model. Without one, images go to the coding model.',
    control: { type: 'text', placeholder: 'provider:model' },
    default: undefined,
  },
  costCap: {
    section: 'models',
    label: 'Cost cap',
    help: 'A chat pauses when it has cost this much.',
    control: { type: 'amount', unit: 'US dollars', placeholder: 'No cap' },
    default: undefined,
  },
  tokenCap: {
    section: 'models',
    label: 'Token cap',
    help: 'A chat pauses when it has used this many tokens.',
    control: { type: 'count', unit: 'tokens', placeholder: 'No cap' },
    default: undefined,
  },

  defaultMode: {
    section: 'permissions',
    label: 'Access mode',
    help: 'The mode that a new chat starts in.',
    control: { type: 'choice', choices: ACCESS_MODES },
    default: 'workspace-edit',
    configKey: 'default_access_mode',
  },
  applyEditsAtOnce: {
    section: 'permissions',
    label: 'Apply edits at once',
    help: 'Skip the review of edits inside the project. You can still undo each one.',
    control: { type: 'switch' },
    default: false,
  },
  askBeforeEveryTool: {
    section: 'permissions',
    label: 'Ask before every tool',
    help: 'Confirm each call, even reads and searches.',
    control: { type: 'switch' },
    default: false,
  },
  confirmDestructive: {
    section: 'permissions',
    label: 'Confirm destructive operations',
    help: 'Ask before commands such as rm -rf, even with full access.',
    control: { type: 'switch' },
    default: true,
    configKey: 'confirm_destructive_operations',
  },
  sandbox: {
    section: 'permissions',
    label: 'Sandbox commands',
    help: 'Run commands without asking, confined to the project and with no network.',
    control: { type: 'switch' },
    default: false,
  },
  passThroughEnv: {
    section: 'permissions',
    label: 'Keys that commands may see',
    help: "Commands do not inherit your providers' keys, apart from the variables named here.",
    control: { type: 'list', placeholder: 'None' },
    default: [],
  },

  compactAt: {
    section: 'agent',
    label: 'Compact at',
    help: "Older messages are summarised when the chat fills this share of the model's window.",
    control: { type: 'share', unit: '%' },
    default: 0.7,
  },
  modelResultLimit: {
    section: 'agent',
    label: 'Tool output sent',
    help: 'The model gets the start and the end of longer output, and can read the rest.',
    control: { type: 'count', unit: 'characters' },
    default: 24_000,
    configKey: 'model_tool_result_limit',
  },
  contextMessageLimit: {
    section: 'agent',
    label: 'Messages sent',
    help: 'The most messages that one request holds.',
    control: { type: 'count', unit: 'messages', placeholder: 'No limit' },
    default: undefined,
    configKey: 'context_message_limit',
  },
  languageServers: {
    section: 'agent',
    label: 'Language servers',
    help: 'Check each edit with the language servers that are installed, once you trust them.',
    control: { type: 'switch' },
    default: true,
  },
  checkpointStoreMb: {
    section: 'agent',
    label: 'Checkpoint storage',
    help: 'The oldest checkpoints are dropped when all projects together pass this size.',
    control: { type: 'amount', unit: 'MB' },
    default: 2048,
  },
};

export const PREFERENCE_SPECS = Object.entries(PREFERENCES) as [PreferenceName, PreferenceSpec][];

export const DEFAULT_PREFERENCES = Object.fromEntries(
  PREFERENCE_SPECS.map(([name, spec]) => [name, spec.default]),
) as unknown as Preferences;

/** Where a provider's key comes from. The key itself never leaves main. */
export type KeySource =
  | { type: 'variable' | 'project'; variable: string }
  | { type: 'keychain' | 'file' | 'literal' | 'codex' | 'none' }
  | { type: 'missing'; variable?: string };

export function hasKey({ type }: KeySource): boolean {
  return type !== 'missing' && type !== 'none' && type !== 'codex';
}

export function describeKey(source: KeySource): string {
  switch (source.type) {
    case 'variable':
      return `Key from $${source.variable}`;
    case 'project':
      return `Key from ${source.variable} in the project's .env`;
    case 'keychain':
      return 'Key in the system keychain';
    case 'file':
      return 'Key in keys.json, a file that only you can read (no keychain was available)';
    case 'literal':
      return 'Key written in providers.json';
    case 'codex':
      return "Uses the Codex app's sign-in";
    case 'none':
      return 'No key is sent';
    case 'missing':
      return source.variable ? `No key: $${source.variable} is not set` : 'No key';
  }
}

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const SECRET_NAMES = [
  '.env',
  '.env.*',
  '.env-*',
  '.env_*',
  '.env~',
  '*.env',
  '.envrc',
  '.dev.vars',
  '*.pem',
  '*.key',
  '*.p12',
  '*.pfx',
  '*.ppk',
  '*.jks',
  '*.keystore',
  '*.kdbx',
  'id_rsa',
  'id_dsa',
  'id_ecdsa',
  'id_ecdsa_sk',
  'id_ed25519',
  'id_ed25519_sk',
  '.netrc',
  '_netrc',
  '.pgpass',
  '.pypirc',
  '.htpasswd',
  '.git-credentials',
  '.vault-token',
  'credentials.json',
  '.credentials.json',
  '*.tfstate',
  '*.tfstate.backup',
];
const SECRET_FOLDERS = ['.ssh', '.gnupg', '.aws', '.kube'];

/** Most of these hold only settings, and are committed. */
const REGISTRY_SETTINGS = ['.npmrc', '.yarnrc.yml'];
const MAX_SETTINGS_BYTES = 64 * 1024;
/** A value that is not taken from the environment. */
const TOKEN = /(?:_auth|_password|AuthToken|AuthIdent)["']? *[=:] *["']?[^\s"'$]/i;

/** Gitignore-style patterns, to be matched without regard to case. They cover more than is secret. */
export const SECRET_GLOBS = [
  ...SECRET_NAMES,
  ...REGISTRY_SETTINGS,
  ...SECRET_FOLDERS.map((folder) => `**/${folder}/**`),
];

const SECRET_NAME_PATTERN = SECRET_NAMES.map((name) =>
  name.replaceAll('.', '\\.').replaceAll('*', '[^/]*'),
).join('|');
const SECRET_NAME = new RegExp(`^(${SECRET_NAME_PATTERN})$`);
const TEMPLATE_NAME = /(^|[._-])(example|sample|template|dist)(\.|$)/;

/** Whether a file is likely to hold keys or passwords. `.env.example` and its like are not. */
export function isSecret(path: string): boolean {
  const name = plainName(basename(path));
  if (SECRET_NAME.test(name) && !(name.includes('.env') && TEMPLATE_NAME.test(name))) return true;
  return [name, ...plainSegments(dirname(path))].some((segment) => SECRET_FOLDERS.includes(segment));
}

/** Whether the file at an absolute path is a package manager's settings with a token written in them. */
export function holdsToken(path: string): boolean {
  if (!REGISTRY_SETTINGS.includes(plainName(basename(path)))) return false;
  try {
    const stats = statSync(path);
    return stats.isFile() && (stats.size > MAX_SETTINGS_BYTES || TOKEN.test(readFileSync(path, 'utf8')));
  } catch {
    return false;
  }
}

export function plainSegments(path: string): string[] {
  return path.split(/[\\/]/).map(plainName);
}

/** macOS and Windows open one file under many spellings: any case, ignorable characters, trailing dots, streams. */
function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/\p{Default_Ignorable_Code_Point}|:.*/gsu, '')
    .replace(/(?<=[^. ])[. ]+$/, '');
}

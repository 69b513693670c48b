import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { nullIfMissing } from '../core/errors.ts';
import { parseJson } from './json.ts';
import { ModelError } from './model.ts';

interface AuthFile {
  tokens?: { access_token?: unknown; account_id?: string };
}

export const CODEX_LOGIN = 'Run `codex login`, then try again.';

export function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || join(env.HOME ?? env.USERPROFILE ?? homedir(), '.codex');
}

/** Only reads. A refresh token works once, so using it here would sign the Codex app out. */
export async function readCodexSignIn(home: string): Promise<{ token: string; account?: string }> {
  const path = join(home, 'auth.json');
  const bytes = await readFile(path).catch(nullIfMissing);
  const tokens = bytes && (parseJson(new TextDecoder().decode(bytes)) as AuthFile | undefined)?.tokens;
  const token = tokens?.access_token;
  if (typeof token !== 'string' || !token)
    throw new ModelError('auth', `There is no ChatGPT sign-in in ${path}. ${CODEX_LOGIN}`);

  const claims = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const { exp = Infinity } = (claims ?? {}) as { exp?: number };
  if (exp * 1000 <= Date.now())
    throw new ModelError('auth', `The ChatGPT sign-in has expired. ${CODEX_LOGIN}`);
  return { token, account: tokens?.account_id };
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { auth, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type {
  OAuthClientInformationMixed,
  OAuthClientMetadata,
  OAuthTokens,
} from '@modelcontextprotocol/sdk/shared/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { readStoredKey, storeKey } from '../settings/key-store.ts';

const SIGN_IN_MS = 10 * 60_000;

interface Credentials {
  redirectUrl: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
}

/** One server's OAuth credentials, kept where provider keys are. It never opens a browser by itself. */
export class McpAccount implements OAuthClientProvider {
  authorizationUrl?: URL;
  readonly #state = randomUUID();
  #verifier = '';

  constructor(
    private readonly engine: Engine,
    private readonly url: string,
    private credentials: Credentials,
  ) {}

  static async stored(engine: Engine, url: string): Promise<McpAccount | undefined> {
    const json = await readStoredKey(engine, ownerOf(url));
    return json ? new McpAccount(engine, url, JSON.parse(json) as Credentials) : undefined;
  }

  get redirectUrl(): string {
    return this.credentials.redirectUrl;
  }

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: 'Cass',
      redirect_uris: [this.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    };
  }

  state = (): string => this.#state;
  clientInformation = (): Credentials['client'] => this.credentials.client;
  saveClientInformation = (client: OAuthClientInformationMixed): void =>
    void (this.credentials.client = client);
  codeVerifier = (): string => this.#verifier;
  saveCodeVerifier = (verifier: string): void => void (this.#verifier = verifier);
  redirectToAuthorization = (url: URL): void => void (this.authorizationUrl = url);
  tokens = (): OAuthTokens | undefined => this.credentials.tokens;
  invalidateCredentials = (): void => void (this.credentials.tokens = undefined);

  async saveTokens(tokens: OAuthTokens): Promise<void> {
    this.credentials.tokens = tokens;
    await storeKey(this.engine, ownerOf(this.url), JSON.stringify(this.credentials));
  }

  #refreshing?: Promise<unknown>;

  /** A refresh token works once, so calls that meet an expired token together must share one refresh. */
  readonly fetch: FetchLike = async (url, init) => {
    const response = await this.engine.fetch(url, init);
    const headers = new Headers(init?.headers);
    const current = (): string => `Bearer ${this.tokens()?.access_token}`;
    if (response.status !== 401 || !headers.get('authorization')?.startsWith('Bearer ')) return response;

    if (headers.get('authorization') === current()) {
      await (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)));
    }
    if (!this.tokens() || headers.get('authorization') === current()) return response;
    await response.body?.cancel();
    headers.set('authorization', current());
    return this.engine.fetch(url, { ...init, headers });
  };

  async #refresh(): Promise<void> {
    // Another window or process may have used the refresh token already.
    const latest = (await McpAccount.stored(this.engine, this.url))?.credentials;
    if (latest && latest.tokens?.access_token !== this.tokens()?.access_token) this.credentials = latest;
    else await auth(this, { serverUrl: this.url, fetchFn: this.engine.fetch });
  }
}

function ownerOf(url: string): { id: string; name: string; baseUrl: string } {
  const { origin, pathname } = new URL(url);
  return { id: `mcp:${pathname}`, name: `the MCP server at ${origin}`, baseUrl: url };
}

/** Gives the page to sign in at. `done` settles when the browser has come back and the tokens are stored. */
export async function beginSignIn(
  engine: Engine,
  serverUrl: string,
  signal: AbortSignal,
): Promise<{ url: string; done: Promise<void> }> {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const stop = (): void => void listener.close();
  const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
  const account = new McpAccount(engine, serverUrl, { redirectUrl });
  const options = { serverUrl, fetchFn: engine.fetch };

  const code = new Promise<URLSearchParams>((resolve) => {
    listener.on('request', (request, response) => {
      const { searchParams } = new URL(request.url ?? '', redirectUrl);
      const ours = searchParams.get('state') === account.state();
      response.writeHead(ours ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
      response.end(ours ? 'You can close this page and go back to Cass.' : 'Not found.');
      if (ours) resolve(searchParams);
    });
  });
  await auth(account, options).catch((error: unknown) => {
    stop();
    throw error;
  });

  const finish = async (): Promise<void> => {
    const timer = setTimeout(stop, SIGN_IN_MS);
    signal.addEventListener('abort', stop);
    const answer = await Promise.race([code, once(listener, 'close').then(() => new URLSearchParams())]);
    clearTimeout(timer);
    stop();
    const authorizationCode = answer.get('code');
    if (!authorizationCode)
      throw new UserError(`The sign-in ended: ${answer.get('error') ?? 'no answer came'}. Try again.`);
    await auth(account, { ...options, authorizationCode });
  };
  return { url: String(account.authorizationUrl), done: finish() };
}

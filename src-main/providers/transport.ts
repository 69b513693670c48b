import { addAbortSignal, type Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { readableOf, type Fetcher, type ResponseHeaders } from '../core/http.ts';
import { readCodexSignIn } from './codex.ts';
import { declined, explain, Refusal, WEB_PAGE } from './failures.ts';
import { requestJson } from './json.ts';
import { ModelError } from './model.ts';
import type { Endpoint } from './presets.ts';

/** Long enough for a model that reasons in silence, and just short of where Node's `fetch` gives up. */
const STALL_MS = 290_000;
const LINGER_MS = 500;
const ANTHROPIC_VERSION = '2026-10-21';

/** A response's body, as it arrives. */
export type Bytes = AsyncIterable<Uint8Array>;

export interface HttpRequest {
  /** Follows the base URL. Starting with `../`, it replaces the base's last part. */
  path: string;
  /** Makes the request a POST. */
  body?: object;
  headers?: Record<string, string>;
  /** The header that takes the key, when it is not the protocol's own. */
  keyHeader?: string;
  stallMs?: number;
}

/**
 * The one way out to a provider. The SDKs only decode what comes back: their clients would add
 * headers from the process's environment, whatever the host. Rejects with a `ModelError`, or the signal's reason.
 */
export async function exchange<Result>(
  endpoint: Endpoint,
  fetcher: Fetcher,
  request: HttpRequest,
  signal: AbortSignal,
  read: (body: Bytes, headers: ResponseHeaders) => Promise<Result>,
): Promise<Result> {
  const { secret, headers } = await credentialsOf(endpoint, request.keyHeader);
  signal.throwIfAborted();

  const { stallMs = STALL_MS } = request;
  const controller = new AbortController();
  const cancel = (): void => controller.abort(signal.reason);
  const watchdog = setTimeout(() => {
    const seconds = Math.round(stallMs / 1000);
    controller.abort(new ModelError('passing', `${endpoint.name} sent nothing for ${seconds} seconds.`));
  }, stallMs);
  signal.addEventListener('abort', cancel);
  try {
    const posts = request.body !== undefined;
    const response = await fetcher(urlOf(endpoint, request.path), {
      method: posts ? 'POST' : 'GET',
      headers: { ...(posts && { 'content-type': 'application/json' }), ...headers, ...request.headers },
      body: request.body && (await requestJson(request.body)),
      // A redirect would carry the key and the chat to an address that the user never chose.
      redirect: 'error',
      signal: controller.signal,
    });
    const body = watched(readableOf(response.body), controller.signal, () => watchdog.refresh());
    if (response.status >= 300) throw Refusal.of(await text(body).catch(() => ''), response);

    const result = await read(body, response.headers);
    // The SDKs end an aborted stream as if it were whole.
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    signal.throwIfAborted();
    throw explain(controller.signal.reason ?? error, endpoint, secret);
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener('abort', cancel);
  }
}

export function fetchJson<Body>(
  endpoint: Endpoint,
  fetcher: Fetcher,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<Body> {
  const read = (body: Bytes, headers: ResponseHeaders): Promise<Body> => {
    if (headers.get('content-type')?.includes('html')) throw declined(WEB_PAGE);
    return json(body) as Promise<Body>;
  };
  return exchange(endpoint, fetcher, { stallMs: 20_000, ...request }, signal, read);
}

async function* watched(body: Readable, signal: AbortSignal, onBytes: () => void): Bytes {
  // Node's fetch stops obeying the signal once its own request object has been collected.
  addAbortSignal(signal, body).on('error', () => {});
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
      onBytes();
      yield chunk as Uint8Array;
    }
  } finally {
    // The body's end often comes just after the last event, and to hang up first would cost the next step a handshake.
    if (!body.destroyed) setTimeout(() => body.destroy(), LINGER_MS).unref();
    body.resume();
  }
}

/** Takes a base URL as people paste it: with a final slash, or with the request's own path on the end. */
function urlOf({ baseUrl, protocol }: Endpoint, path: string): string {
  const url = new URL(baseUrl);
  const [route = '', query] = path.split('?');
  let base = url.pathname.replace(/(\/(chat\/completions|responses|messages))?\/*$/, '');
  if (protocol === 'ollama') base = base.replace(/\/(v1|api)$/, '');
  if (protocol === 'anthropic' && !base.endsWith('/v1')) base += '/v1';
  url.pathname = `${base}/${route}`;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
  return url.href;
}

async function credentialsOf(
  endpoint: Endpoint,
  keyHeader = endpoint.protocol === 'anthropic' ? 'x-api-key' : undefined,
): Promise<{ secret?: string; headers: Record<string, string> }> {
  const headers: Record<string, string> = { 'user-agent': 'cass' };
  if (endpoint.protocol === 'anthropic') headers['anthropic-version'] = ANTHROPIC_VERSION;

  const signIn = endpoint.codexHome ? await readCodexSignIn(endpoint.codexHome) : undefined;
  if (signIn) headers.originator = 'cass';
  if (signIn?.account) headers['chatgpt-account-id'] = signIn.account;

  const secret = signIn?.token ?? endpoint.apiKey?.trim();
  if (!secret) return { headers };
  if (/[^ -~]/.test(secret))
    throw new ModelError(
      'auth',
      `The key for ${endpoint.name} has a character that no key has. Paste it again.`,
    );
  headers[keyHeader ?? 'authorization'] = keyHeader ? secret : `Bearer ${secret}`;
  return { secret, headers };
}

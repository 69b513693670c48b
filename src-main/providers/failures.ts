import { hasCode, messageOf, UserError } from '../core/errors.ts';
import type { ResponseHeaders } from '../core/http.ts';
import { CODEX_LOGIN } from './codex.ts';
import { isObject, parseJson } from './json.ts';
import { ModelError, type ModelFailure } from './model.ts';
import { presetOf, type Endpoint } from './presets.ts';

const LONGEST_REASON = 600;
export const WEB_PAGE = 'it sent a web page. Check its base URL: most end in /v1';

const OVERFLOW =
  /context_length_exceeded|exceeds the context window|prompt is too long|request_too_large|model_context_window_exceeded|input token count.{0,40}exceeds the maximum|maximum prompt length is|reduce the length of the messages|maximum context length|(longer|greater) than the (model's )?context length|exceeds the (available context size|context length)/i;
const QUOTA =
  /insufficient_quota|spend_limit_reached|usage_limit_reached|usage_not_included|(Go|Free)UsageLimitError|"quotaId":\s*"[^"]*PerDay|credit balance is too low/;
const BAD_KEY =
  /API[_ ]key (is )?(not valid|invalid|expired)|(incorrect|invalid)[_ ]api[_ ]key|authentication_error/i;
const IMAGE = /image|\bvision|multi-?modal|mmproj/i;
const WRONG_REQUEST = /invalid_request|invalid_prompt|not_found_error|permission_error/;

/** A provider's own account of a failure: an HTTP error, or with no status, an error inside a stream. */
export class Refusal extends Error {
  constructor(
    readonly body: unknown,
    readonly status?: number,
    readonly headers?: ResponseHeaders,
  ) {
    super(reasonIn(body));
  }

  static of(text: string, response: { status: number; headers: ResponseHeaders }): Refusal {
    const page = /^\s*</.test(text) ? (/<title>([^<]*)/i.exec(text)?.[1] ?? '') : text;
    return new Refusal(parseJson(text) ?? page, response.status, response.headers);
  }
}

/** A reply that the provider stopped on purpose, so trying again would not help. */
export function declined(message: string): Refusal {
  return new Refusal({ code: 400, message });
}

function reasonIn(body: unknown): string {
  if (Array.isArray(body)) return reasonIn(body[0]);
  if (!isObject(body)) return typeof body === 'string' ? body.trim() : '';
  // A validation error names its field in `loc`; a gateway keeps the upstream's words in `metadata.raw`.
  if (body.loc) return JSON.stringify({ loc: body.loc, msg: body.msg });
  const upstream = isObject(body.metadata) ? reasonIn(body.metadata.raw) : '';
  const own = isObject(body.error) ? body.error : (body.message ?? body.error ?? body.detail ?? body.type);
  return `${reasonIn(own)} ${upstream}`.trim();
}

/** Turns whatever a request threw into an error that says what to do, and holds no `secret`. */
export function explain(error: unknown, endpoint: Endpoint, secret = ''): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof UserError) return new ModelError('refused', error.message);
  // A short key is a placeholder for a server that takes none, and may be an ordinary word.
  const quote = (text: string): string =>
    (secret.length < 8 ? text : text.replaceAll(secret, '[key]')).slice(0, LONGEST_REASON).replace(/\.$/, '');

  if (!(error instanceof Refusal)) return explainNetwork(error, endpoint, quote);

  const whole = JSON.stringify(error.body) ?? '';
  const status = error.status ?? statusIn(whole);
  const failure = classify(error, status, whole, endpoint);
  const label = error.status ? ` ${error.status}` : '';
  const reason = quote(error.message) || 'no reason given';
  const advice = adviceFor(failure, status, whole, endpoint);
  const message = `${endpoint.name} answered${label}: ${reason}. ${advice}`.trim();
  return new ModelError(failure, message, error.status, askedDelay(error.headers, whole));
}

function statusIn(whole: string): number {
  // LM Studio answers a wrong path with a 200.
  if (whole.includes('Unexpected endpoint')) return 404;
  return Number(/"code":"?([45]\d\d)\b/.exec(whole)?.[1] ?? (WRONG_REQUEST.test(whole) ? 400 : 500));
}

function classify(refusal: Refusal, status: number, whole: string, endpoint: Endpoint): ModelFailure {
  const { headers, message } = refusal;
  if (status === 402) return headers?.get('retry-after') ? 'passing' : 'quota';
  if (QUOTA.test(whole)) return 'quota';
  if (status === 401 || (status !== 429 && BAD_KEY.test(whole))) return 'auth';
  if (status === 413 || (status !== 429 && OVERFLOW.test(whole))) return 'overflow';
  if (status === 400 && !message && presetOf(endpoint)?.id === 'cerebras') return 'overflow';
  if (status !== 429 && status <= 500 && IMAGE.test(message)) return 'image';

  const shouldRetry = headers?.get('x-should-retry');
  if (shouldRetry) return shouldRetry === 'true' ? 'passing' : 'refused';
  const passes = [408, 409, 429].includes(status) || status >= 500 || whole.includes('tool_use_failed');
  return passes ? 'passing' : 'refused';
}

function adviceFor(failure: ModelFailure, status: number, whole: string, endpoint: Endpoint): string {
  if (failure === 'auth') return keyAdvice(endpoint);
  if (failure === 'overflow') return 'Use /compact, or choose a model with a larger context window.';
  if (failure === 'quota') {
    const resetsAt = /"resets_at":(\d+)/.exec(whole)?.[1];
    const wait = resetsAt ? `Wait until ${new Date(Number(resetsAt) * 1000).toLocaleString()}` : 'Add credit';
    return `The quota is used up. ${wait}, or choose another provider with /model.`;
  }
  if (failure !== 'refused') return '';
  if (status === 403) return 'Check that this account may use the model, or choose another with /model.';
  if (status === 404 && endpoint.protocol === 'ollama' && whole.includes('model'))
    return 'Download it with /models pull NAME, or choose another with /model.';
  if (status === 404) return "Check the model's name (/model) and the provider's base URL.";
  return whole.includes('does not support tools') ? 'Choose a model that does: /models lists them.' : '';
}

function keyAdvice({ id, codexHome }: Endpoint): string {
  if (codexHome) return CODEX_LOGIN;
  // An address from --base-url gets no key unless one is named for it.
  if (id === 'endpoint')
    return 'Pass --api-key-env with the variable that holds its key, or set one with /key.';
  return 'Set a working key with /login or `cass login`.';
}

function askedDelay(headers: ResponseHeaders | undefined, whole: string): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const delay = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(whole)?.[1]) * 1000,
  ].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, delay);
}

/** Node names the cause in `cause`, and Electron in the message. */
function explainNetwork(error: unknown, endpoint: Endpoint, quote: (text: string) => string): ModelError {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const reason = quote(messageOf(cause) || messageOf(error));
  const { name } = endpoint;
  const address = endpoint.baseUrl.replace(/(?<=\/\/)[^/]*@/, '').replace(/\?.*/, '');
  if (hasCode(cause, 'ECONNREFUSED') || reason.includes('ERR_CONNECTION_REFUSED'))
    return new ModelError('refused', `Nothing answers at ${address}. Start ${name}, or check its base URL.`);
  if (/includes credentials/.test(reason))
    return new ModelError(
      'refused',
      `Take the password out of the base URL ${address}, and set it as a key.`,
    );
  if (
    /redirect|certificate|ERR_CERT|invalid url|scheme|protocol .* not supported|bad port|UNSAFE_PORT|wrong version/i.test(
      reason,
    )
  )
    return new ModelError('refused', `Cannot use ${address}: ${reason}. Check the base URL of ${name}.`);
  return new ModelError('passing', `The connection to ${name} failed: ${reason}.`);
}

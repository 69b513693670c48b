const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Node's own `fetch` ignores `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. A local model is never proxied. */
export async function proxiedFetch(env: NodeJS.ProcessEnv): Promise<typeof fetch> {
  if (!(env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY)) return fetch;
  const { EnvHttpProxyAgent, fetch: undiciFetch } = await import('undici');
  const exempt = env.no_proxy ?? env.NO_PROXY ?? '';
  const dispatcher = new EnvHttpProxyAgent({ noProxy: exempt === '*' ? exempt : `${exempt},${LOOPBACK}` });
  const proxied: typeof undiciFetch = (input, init) => undiciFetch(input, { ...init, dispatcher });
  return proxied as unknown as typeof fetch;
}

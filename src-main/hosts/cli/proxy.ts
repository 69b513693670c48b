import type { EngineOptions } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import { nodeFetcher } from '../../core/http.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** Node ignores `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. A local model is never proxied. */
export function networkOf(env: NodeJS.ProcessEnv): Pick<EngineOptions, 'fetch' | 'modelFetch'> {
  const [httpProxy, httpsProxy] = [env.http_proxy || env.HTTP_PROXY, env.https_proxy || env.HTTPS_PROXY].map(
    (proxy = '') => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`),
  );

  async function connect(): Promise<typeof fetch> {
    const { EnvHttpProxyAgent, fetch: undiciFetch } = await import('undici');
    try {
      // Many proxies open tunnels only to port 443, so plain HTTP is forwarded.
      const dispatcher = new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
      const proxied: typeof undiciFetch = (input, init) => undiciFetch(input, { ...init, dispatcher });
      return proxied as unknown as typeof fetch;
    } catch {
      throw new UserError(
        'HTTPS_PROXY or HTTP_PROXY cannot be used. Set it to http://HOST:PORT, or unset it.',
      );
    }
  }

  let connecting: Promise<typeof fetch> | undefined;
  const proxyFor = (url: string | URL): Promise<typeof fetch> | undefined =>
    (httpProxy || httpsProxy) && !LOOPBACK.includes(new URL(url).hostname)
      ? (connecting ??= connect())
      : undefined;
  return {
    fetch: async (input, init) =>
      ((await proxyFor(input instanceof Request ? input.url : input)) ?? fetch)(input, init),
    modelFetch: async (url, init) => ((await proxyFor(url)) ?? nodeFetcher)(url, init),
  };
}

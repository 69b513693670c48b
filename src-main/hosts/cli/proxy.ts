import { UserError } from '../../core/errors.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** Node's own `fetch` ignores `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. A local model is never proxied. */
export function proxiedFetch(env: NodeJS.ProcessEnv): typeof fetch {
  const [httpProxy, httpsProxy] = [env.http_proxy || env.HTTP_PROXY, env.https_proxy || env.HTTPS_PROXY].map(
    (proxy = '') => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`),
  );
  if (!httpProxy && !httpsProxy) return fetch;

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
  return async (input, init) => {
    const { hostname } = new URL(input instanceof Request ? input.url : input);
    return (LOOPBACK.includes(hostname) ? fetch : await (connecting ??= connect()))(input, init);
  };
}

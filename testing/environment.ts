import type { Scratch } from './scratch.ts';

/** What a process needs to start and to draw. Keys, proxies and Cass's own variables stay behind. */
const INHERITED =
  /^(PATH|PATHEXT|SystemRoot|windir|ComSpec|(LOCAL)?APPDATA|TMPDIR|TE?MP|LANG|DISPLAY|XAUTHORITY|ELECTRON_OVERRIDE_DIST_PATH)$/i;

/** For a Cass process that must see nothing of the developer's, and reach no provider. */
export function isolatedEnvironment({ home, userHome }: Scratch): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    HOME: userHome,
    USERPROFILE: userHome,
    CASS_HOME: home,
    CASS_KEYCHAIN: 'off',
    CASS_PROVIDER_URLS: 'none',
  };
}

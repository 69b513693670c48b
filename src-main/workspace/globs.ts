import { UserError } from '../core/errors.ts';

const MAX_GLOB_LENGTH = 1000;

/**
 * Tests relative paths with forward slashes. As in an ignore file, a glob with no slash matches a name at any
 * depth. A leading `!` inverts it.
 */
export async function globMatcher(glob: string): Promise<(path: string) => boolean> {
  if (glob.length > MAX_GLOB_LENGTH)
    throw new UserError(`A glob may have ${MAX_GLOB_LENGTH} characters at most.`);
  const { default: picomatch } = await import('picomatch');
  const inverted = /^!(?!\()/.test(glob);
  const pattern = glob.slice(inverted ? 1 : 0).replace(/\/$/, '/**');
  const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
  // Folders such as `app/(shop)` are common, and groups without a `|` are not.
  const literal = anchored.replaceAll(/(?<![?*+@!\\])\(([^()|]*)\)/g, String.raw`\($1\)`);
  const matches = picomatch(literal, { dot: true });
  return (path) => matches(path) !== inverted;
}

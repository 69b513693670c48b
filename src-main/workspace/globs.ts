import { UserError } from '../core/errors.ts';

const MAX_GLOB_LENGTH = 1000;

/**
 * Tests relative paths with forward slashes. As in an ignore file, a glob with no slash matches a name at any
 * depth. A leading `!` inverts it, and commas part a list.
 */
export async function globMatcher(glob: string): Promise<(path: string) => boolean> {
  if (glob.length > MAX_GLOB_LENGTH)
    throw new UserError(`A glob may have ${MAX_GLOB_LENGTH} characters at most.`);
  const { default: picomatch } = await import('picomatch');
  const inverted = /^!(?!\()/.test(glob);
  const whole = glob.slice(inverted ? 1 : 0);
  const listed = /[{[(]/.test(whole) ? [] : whole.split(/, */).filter(Boolean);
  const matches = picomatch([...new Set([whole, ...listed])].map(anchor), { dot: true });
  return (path) => matches(path) !== inverted;
}

function anchor(glob: string): string {
  const pattern = glob.replace(/\/$/, '/**');
  const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
  // Folders such as `app/(shop)` are common, and groups without a `|` are not.
  return anchored.replaceAll(/(?<![?*+@!\\])\(([^()|]*)\)/g, String.raw`\($1\)`);
}

import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ALWAYS_IGNORED, findRepository, textOrNothing } from './repository.ts';

/** The rules of one ignore file. A path from the project's root, less `strip` characters, follows `prefix`. */
interface Layer {
  matcher: Ignore;
  prefix: string;
  strip: number;
}

/** The ignore files in force in one folder, nearest first. Paths are relative to the root, with `/`. */
export class IgnoreRules {
  private constructor(private readonly layers: Layer[]) {}

  /** What the enclosing repository says about `root`, unless it ignores all of it. */
  static around(root: string): IgnoreRules {
    const repository = findRepository(root);
    if (!repository) return new IgnoreRules([]);
    const files: [base: string, file: string][] = [];
    for (let folder = root; folder !== repository.top; folder = dirname(folder)) {
      files.push([dirname(folder), join(dirname(folder), '.gitignore')]);
    }
    files.push([repository.top, join(repository.common, 'info', 'exclude')]);
    const layers = files.flatMap(([base, file]) =>
      layerOf(file, base === root ? '' : `${relative(base, root).replaceAll(sep, '/')}/`, 0),
    );
    return new IgnoreRules(layers.filter(({ matcher, prefix }) => !prefix || !matcher.ignores(prefix)));
  }

  /** `folder` is empty for the root, and otherwise ends in `/`. */
  with(file: string, folder: string): IgnoreRules {
    return new IgnoreRules([...layerOf(file, '', folder.length), ...this.layers]);
  }

  ignores(path: string, name: string, isFolder: boolean): boolean {
    if (ALWAYS_IGNORED.has(name)) return true;
    for (const { matcher, prefix, strip } of this.layers) {
      const { ignored, unignored } = matcher.test(prefix + path.slice(strip) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

function layerOf(file: string, prefix: string, strip: number): Layer[] {
  const text = textOrNothing(file);
  if (!/^[^#\s]/m.test(text)) return [];
  return [{ matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(text), prefix, strip }];
}

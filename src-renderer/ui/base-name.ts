/** The last part of a path, on any system. */
export function baseName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

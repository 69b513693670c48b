import { realpathSync } from 'node:fs';
import { beforeEach, expect, it, vi } from 'vitest';
import { displayPath, isInside, resolvePath } from './paths.ts';

// Windows' rules for paths, on any system, with a disk that holds every path as it is spelled.
vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:fs', () => ({ realpathSync: { native: vi.fn((path) => path) } }));

beforeEach(() => {
  realpathSync.native.mockClear();
  vi.stubGlobal('process', Object.create(process, { platform: { value: 'win32' } }));
  return () => vi.unstubAllGlobals();
});

it('knows what is in a project on Windows', () => {
  const inside = ['src/a.ts', 'c:\\WORK\\app\\a', '/work/app/a', '..\\app\\..a'];
  const outside = ['..\\app2\\a', 'D:\\work\\app\\a', '\\a', '\\\\host\\share\\a'];
  const root = 'C:\\work\\app';
  expect([...inside, ...outside].filter((path) => isInside(root, resolvePath(root, path)))).toEqual(inside);
  expect(displayPath(root, resolvePath(root, 'src\\a.ts'))).toBe('src/a.ts');
});

it("looks at no network share but the project's own", () => {
  for (const path of ['\\\\host\\share\\a', '//host/share/a', '\\\\?\\UNC\\host\\share\\a'])
    resolvePath('C:\\app', path);
  expect(realpathSync.native).not.toHaveBeenCalled();
  resolvePath('\\\\host\\share\\app', 'a');
  expect(realpathSync.native).toHaveBeenCalledWith('\\\\host\\share\\app\\a');
});

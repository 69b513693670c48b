// A lint plugin that keeps imports running downward.
import { dirname, relative, resolve, sep } from 'node:path';

/** Each side's folders, lowest first. A folder that is not named is a feature. */
const LAYERS = {
  'src-main': [
    'core',
    'workspace providers',
    'settings',
    'chats',
    'FEATURES',
    'tools',
    'agent',
    'scheduler',
    'commands',
    'api',
    'hosts',
  ],
  'src-renderer': ['ui', 'engine', 'window', 'FEATURES', 'app', 'main.tsx'],
};
const ROOT = resolve(import.meta.dirname, '..');

function layerOf(side, folder) {
  const layer = LAYERS[side].findIndex((folders) => folders.split(' ').includes(folder));
  return layer === -1 ? layerOf(side, 'FEATURES') : layer;
}

function fromRoot(path) {
  return relative(ROOT, path).replaceAll(sep, '/');
}

function faultOf(file, source) {
  const [side, folder] = fromRoot(file).split('/');
  if (/^electron(-store)?$/.test(source) && !fromRoot(file).startsWith('src-main/hosts/electron/')) {
    return 'Only hosts/electron knows Electron.';
  }
  const isTest = file.endsWith('.test.ts');
  if (!isTest && side !== 'src-main' && source.startsWith('node:')) return `${side} runs in a browser.`;
  if (!source.startsWith('.')) return undefined;

  const target = fromRoot(resolve(dirname(file), source));
  const [targetSide, targetFolder] = target.split('/');
  if (targetSide.startsWith('src-') && targetSide !== side) {
    return targetSide === 'src-shared'
      ? 'Import it from #shared/.'
      : `${side} must not import ${targetSide}.`;
  }
  // A test drives its subject from above.
  if (isTest || targetSide !== side || !LAYERS[side]) return undefined;
  return layerOf(side, targetFolder) > layerOf(side, folder)
    ? `${folder} lies below ${targetFolder}.`
    : undefined;
}

const downward = {
  create(context) {
    const check = (node) => {
      const source = node.source?.value;
      const message = typeof source === 'string' && faultOf(context.filename, source);
      if (message) context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'layers' }, rules: { downward } };

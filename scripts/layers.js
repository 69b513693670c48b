// A lint plugin that keeps imports running downward.
import { dirname, relative, resolve, sep } from 'node:path';

/** The folders of `src-main`, lowest first. A folder that is not named is a feature. */
const LAYERS = [
  ['core'],
  ['workspace', 'providers'],
  ['settings'],
  ['chats'],
  ['(features)'],
  ['tools'],
  ['agent'],
  ['scheduler'],
  ['commands'],
  ['api'],
  ['hosts'],
];
const ROOT = resolve(import.meta.dirname, '..');

function layerOf(folder) {
  const layer = LAYERS.findIndex((folders) => folders.includes(folder));
  return layer === -1 ? layerOf('(features)') : layer;
}

function fromRoot(path) {
  return relative(ROOT, path).replaceAll(sep, '/');
}

function faultOf(file, source, isTypeOnly) {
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
  // A test drives its subject from above, and a feature may describe tools of its own.
  if (isTest || targetSide !== 'src-main' || (isTypeOnly && target === 'src-main/tools/tool.ts'))
    return undefined;
  return layerOf(targetFolder) > layerOf(folder) ? `${folder} lies below ${targetFolder}.` : undefined;
}

const downward = {
  create(context) {
    const check = (node) => {
      const source = node.source?.value;
      const message =
        typeof source === 'string' && faultOf(context.filename, source, node.importKind === 'type');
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

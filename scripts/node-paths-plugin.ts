import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { build, type Plugin } from 'vite';

const SUFFIX = /\?(worker|asset)-path$/;

/**
 * Vite's `?worker` and `?url` are for browsers. In main, `./x.ts?worker-path` is the path of a script for
 * `new Worker()`, and `x.wasm?asset-path` the path of a copy of that file, in a build and in tests alike.
 */
export function nodePaths(): Plugin {
  return {
    name: 'cass:node-paths',
    enforce: 'pre',
    resolveId: {
      filter: { id: SUFFIX },
      async handler(source, importer) {
        const resolved = await this.resolve(source.replace(SUFFIX, ''), importer);
        return resolved && resolved.id + source.slice(source.lastIndexOf('?'));
      },
    },
    load: {
      filter: { id: SUFFIX },
      async handler(id) {
        const file = id.replace(SUFFIX, '');
        const isWorker = id.endsWith('?worker-path');
        const { mode, config } = this.environment;
        if (mode !== 'build') {
          return `export default ${JSON.stringify(isWorker ? await bundleAlone(file, config.root) : file)};`;
        }
        const reference = isWorker
          ? this.emitFile({ type: 'chunk', id: file })
          : this.emitFile({ type: 'asset', name: basename(file), source: await readFile(file) });
        return `import { fileURLToPath } from 'node:url';
          export default fileURLToPath(import.meta.ROLLUP_FILE_URL_${reference});`;
      },
    },
    // Vite would write a web server's path here. Chunks are flat, so the file's own name is its relative path.
    resolveFileUrl: ({ fileName }) => `new URL(${JSON.stringify(fileName)}, import.meta.url).href`,
  };
}

/** Node 20 cannot run TypeScript, so under test a worker is bundled first. */
async function bundleAlone(file: string, root: string): Promise<string> {
  const outDir = join(root, 'dist', 'test-workers', `${process.pid}-${threadId}`);
  const name = `${basename(file, '.ts')}.js`;
  await build({
    configFile: false,
    root,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr: file, outDir, emptyOutDir: false, rolldownOptions: { output: { entryFileNames: name } } },
  });
  return join(outDir, name);
}

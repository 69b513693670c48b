import { join } from 'node:path';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { nodePaths } from './scripts/node-paths-plugin.ts';

const root = import.meta.dirname;

/** Only packages with native binaries stay outside the bundle, and only they are `dependencies`. */
const external = ['electron', ...Object.keys(manifest.dependencies)];

export const main: UserConfig = {
  root,
  plugins: [nodePaths()],
  ssr: { noExternal: true, external },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    target: 'node20.19',
    outDir: 'dist/main',
    rolldownOptions: {
      input: { cli: 'src-main/hosts/cli/main.ts', electron: 'src-main/hosts/electron/main.ts' },
      output: {
        // Importing one of Node's modules from an ES module loads all that it could export, `fetch` included.
        format: 'cjs',
        // Flat, so that every module finds the package two folders up.
        entryFileNames: '[name].cjs',
        chunkFileNames: '[name]-[hash].cjs',
        comments: { jsdoc: false },
      },
      checks: { eval: false, ineffectiveDynamicImport: false, pluginTimings: false },
    },
  },
};

/** A sandboxed preload must be one CommonJS file. */
export const preload: UserConfig = {
  root,
  build: {
    outDir: 'dist/preload',
    lib: { entry: 'src-main/hosts/electron/preload.ts', formats: ['cjs'], fileName: 'preload' },
    rolldownOptions: { external },
  },
};

export const renderer: UserConfig = {
  root: join(root, 'src-renderer'),
  plugins: [react(), tailwind()],
  worker: { format: 'es' },
  build: {
    outDir: join(root, 'dist/renderer'),
    emptyOutDir: true,
    // The content security policy allows no fonts from data URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 5000,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
};

export default defineConfig(renderer);

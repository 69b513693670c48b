import { defineConfig } from 'vitest/config';
import { nodePaths } from './scripts/node-paths-plugin.ts';

export default defineConfig({
  plugins: [nodePaths()],
  test: {
    include: ['{src-shared,src-main,src-renderer,testing,scripts}/**/*.test.ts'],
    server: { deps: { inline: [/\?asset-path$/] } },
    retry: process.env.CI ? 2 : 0,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

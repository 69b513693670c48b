import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  projects: [
    { name: 'app', testIgnore: 'installs.spec.ts' },
    { name: 'installs', testMatch: 'installs.spec.ts', timeout: 900_000 },
    { name: 'soak', testMatch: 'faults-soak.spec.ts', timeout: 3_600_000 },
  ],
  outputDir: 'test-results/e2e',
  reporter: [['list'], ['json', { outputFile: 'test-results/e2e.json' }]],
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only on a retry is listed as flaky. On a developer's machine it fails.
  retries: process.env.CI ? 2 : 0,
  timeout: 120_000,
  expect: { timeout: process.env.CI ? 30_000 : 15_000 },
});

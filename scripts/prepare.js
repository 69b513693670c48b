// Builds after `npm ci`, before `npm pack`, and in the clone that npm makes of a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Not on stdout, which `npm pack` keeps for the tarball's name.
const options = { stdio: ['ignore', 2, 2], env: { ...process.env, npm_config_global: 'false' } };

// A global install prepares the clone without its development dependencies.
if (!existsSync('node_modules/vite')) execSync('npm ci --include=dev --ignore-scripts', options);
execSync('npm run build', options);

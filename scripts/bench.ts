import { installPeers } from '../bench/peers.ts';
import { run } from './run.ts';
import { prepareMachine, withDisplay } from './test-machine.ts';

/** Other agents run where there is no network but loopback, so they can neither report nor update. */
const LOOPBACK_ONLY = [
  'unshare',
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];

const args = process.argv.slice(2);
const withPeers = args.includes('--peers');
if (withPeers && process.platform !== 'linux') {
  console.error('--peers needs Linux, where the peers can be kept off the network.');
  process.exit(1);
}
prepareMachine();
const bench = withDisplay([
  withPeers ? installPeers() : process.execPath,
  '--import=tsx',
  'bench/main.ts',
  ...args,
]);
process.exit(await run(withPeers ? [...LOOPBACK_ONLY, ...bench] : bench));

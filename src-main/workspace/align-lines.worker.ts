import { parentPort, workerData } from 'node:worker_threads';
import { alignLines } from './align-lines.ts';

const TIMEOUT_MS = 3000;

const { before, after } = workerData as { before: string; after: string };
parentPort?.postMessage(alignLines(before, after, { timeout: TIMEOUT_MS }));

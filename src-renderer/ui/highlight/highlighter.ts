import type { CodeToken, HighlightJob } from './highlight.worker.ts';

interface Request extends HighlightJob {
  done: (lines: CodeToken[][]) => void;
}

const CACHED_BLOCKS = 100;

const cache = new Map<string, CodeToken[][]>();
const waiting = new Set<Request>();
let running: Request | undefined;
let worker: Worker | undefined;

const keyOf = ({ code, language }: HighlightJob): string => `${language}\n${code}`;

export function cachedHighlight(job: HighlightJob): CodeToken[][] | undefined {
  return cache.get(keyOf(job));
}

/** Returns a function that withdraws the request, so that streaming code never builds a backlog. */
export function requestHighlight(request: Request): () => void {
  waiting.add(request);
  runNext();
  return () => waiting.delete(request);
}

function runNext(): void {
  if (running) return;
  [running] = waiting;
  if (!running) return;
  waiting.delete(running);
  worker ??= startWorker();
  worker.postMessage({ code: running.code, language: running.language } satisfies HighlightJob);
}

function startWorker(): Worker {
  const started = new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<CodeToken[][]>) => {
    if (!running) return;
    const [oldest] = cache.keys();
    if (oldest && cache.size >= CACHED_BLOCKS) cache.delete(oldest);
    cache.set(keyOf(running), data);
    running.done(data);
    running = undefined;
    runNext();
  });
  return started;
}

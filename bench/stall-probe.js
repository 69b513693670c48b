// Preloaded into `cass serve`. A message starts watching the main thread, and the next asks for its longest stall.
import { monitorEventLoopDelay } from 'node:perf_hooks';

const delays = monitorEventLoopDelay({ resolution: 1 });
process.on('message', (message) => {
  if (message === 'watch') delays.enable();
  // The watch takes two ticks to start, and one to see a stall that has just ended.
  setTimeout(() => {
    if (message !== 'watch') delays.disable();
    process.send(delays.max / 1e6);
    delays.reset();
  }, 3);
});

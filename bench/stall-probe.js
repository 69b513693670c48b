// Preloaded into `cass serve`. A message starts watching the main thread, and the next asks for its longest stall.
let [timer, last, longest] = [undefined, 0, 0];

function tick() {
  longest = Math.max(longest, performance.now() - last);
  last = performance.now();
}

process.on('message', (message) => {
  tick();
  clearInterval(timer);
  if (message === 'watch') [timer, longest] = [setInterval(tick, 1), 0];
  process.send(longest);
});

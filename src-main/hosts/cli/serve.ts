import type { Engine } from '../../core/engine.ts';
import type { Invocation } from '../arguments.ts';
import { launchFor } from '../launch.ts';
import { onStopSignal } from '../lifetime.ts';
import { logStrayErrors } from '../log.ts';
import { startServer } from '../web/server.ts';
import { printAnswer, printProgress } from './terminal.ts';

/** Runs until a signal or `/exit`. */
export async function serve(engine: Engine, { folder, resume, port, demo }: Invocation): Promise<number> {
  const launch = demo
    ? await (await import('../demo/demo.ts')).startDemo(engine)
    : launchFor(engine, { folder: folder ?? process.cwd(), resume });
  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  onStopSignal(stop);
  printAnswer(await startServer(launch, port, stop));
  printProgress(
    'Open that address in a browser. Whoever has it can use Cass as you. Ctrl+C stops the server.',
  );
  logStrayErrors(engine);
  await stopped;
  return 0;
}

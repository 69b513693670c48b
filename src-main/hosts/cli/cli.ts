import type { Engine } from '../../core/engine.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { parseArguments, UsageError, type Invocation } from '../arguments.ts';
import { createEngine, version } from '../installation.ts';
import { closeInTime } from '../lifetime.ts';
import { traceOf } from '../log.ts';
import { HELP } from './help.ts';
import { networkOf } from './proxy.ts';
import { runPrompt } from './run.ts';
import { flushOutput, printAnswer, printProgress } from './terminal.ts';

/** Runs one command line to its end, and gives the exit status. */
export async function runCli(args: string[]): Promise<number> {
  // A reader such as `head` may leave before the output ends.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    return await dispatch(parseArguments(args), args);
  } catch (error) {
    printProgress(`cass: ${process.env.CASS_DEBUG === '1' ? traceOf(error) : messageOf(error)}`);
    if (error instanceof UsageError) printProgress('See `cass --help`.');
    else if (!(error instanceof UserError)) printProgress('Set CASS_DEBUG=1 to see where this came from.');
    return error instanceof UsageError ? 2 : 1;
  } finally {
    await flushOutput();
  }
}

async function dispatch(invocation: Invocation, args: string[]): Promise<number> {
  const { command, flags } = invocation;
  const withEngine = async (
    interactive: boolean,
    use: (engine: Engine) => Promise<number>,
  ): Promise<number> => {
    const engine = createEngine({ flags, interactive, ...networkOf(process.env) });
    try {
      return await use(engine);
    } finally {
      await closeInTime(engine);
    }
  };
  const serve = (): Promise<number> =>
    withEngine(true, async (engine) => (await import('./serve.ts')).serve(engine, invocation));

  switch (command) {
    case 'help':
    case 'version':
      printAnswer(command === 'help' ? HELP : version);
      return 0;
    case 'run':
      return withEngine(false, (engine) => runPrompt(engine, invocation));
    case 'list':
      return withEngine(false, async (engine) =>
        (await import('./list-chats.ts')).listChats(engine, invocation),
      );
    case 'serve':
      return serve();
    case 'open':
      return (await import('./desktop.ts')).openDesktop(invocation, args, serve);
    default: {
      const { runSetupCommand } = await import('./setup/index.ts');
      return withEngine(false, (engine) =>
        runSetupCommand(engine, command, invocation.folder ?? process.cwd()),
      );
    }
  }
}

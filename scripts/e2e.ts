import { binOf, run } from './run.ts';
import { prepareMachine, withDisplay } from './test-machine.ts';

const args = process.argv.slice(2);
if (!args.some((arg) => arg.startsWith('--project'))) args.push('--project=app');

prepareMachine();
process.exit(await run(withDisplay([...binOf('playwright'), 'test', ...args])));

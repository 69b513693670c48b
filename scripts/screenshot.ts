import { binOf, run } from './run.ts';
import { prepareMachine, withDisplay } from './test-machine.ts';

prepareMachine();
process.exit(await run(withDisplay([...binOf('tsx'), 'e2e/readme-picture.ts'])));

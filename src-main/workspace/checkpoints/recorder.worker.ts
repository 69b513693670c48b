import { parentPort, workerData } from 'node:worker_threads';
import { messageOf, UserError } from '../../core/errors.ts';
import { Journal } from './journal.ts';
import type { RecorderCall, RecorderReply, RecorderSetup } from './recorder-thread.ts';
import { Recorder } from './recorder.ts';

const { options, journalFolder } = workerData as RecorderSetup;
const recorder = new Recorder(options, new Journal(options.root, journalFolder));

parentPort?.on('message', (call: RecorderCall) => {
  const reply = (message: RecorderReply): void => parentPort?.postMessage(message);
  answer(call).then(
    (value) => reply({ value }),
    (error: unknown) => reply({ failure: messageOf(error), isLimit: error instanceof UserError }),
  );
});

async function answer(call: RecorderCall): Promise<unknown> {
  switch (call.method) {
    case 'open':
      return recorder.open(call.tracked);
    case 'begin':
      return recorder.begin(call.command);
    case 'end':
      return recorder.end(call.id);
    case 'forget':
      return recorder.forget(call.id);
  }
}

import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { Journal } from './journal.ts';
import type { RecorderCall, RecorderReply, RecorderSetup } from './recorder-thread.ts';
import { Recorder } from './recorder.ts';

const { options, journalFolder } = workerData as RecorderSetup;
const recorder = new Recorder(options, new Journal(options.root, journalFolder));

parentPort?.on('message', (call: RecorderCall) => {
  const reply = (message: RecorderReply): void => parentPort?.postMessage(message);
  const result = call.method === 'open' ? recorder.open(call.tracked) : recorder[call.method](call.id);
  result.then(
    (value) => reply({ value }),
    (error: unknown) => reply({ failure: messageOf(error) }),
  );
});

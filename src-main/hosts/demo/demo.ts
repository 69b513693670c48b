import { makeScratch } from '#testing/scratch.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import type { Engine } from '../../core/engine.ts';
import { writePreferences } from '../../settings/preferences.ts';
import { createEngine } from '../installation.ts';
import type { Launch } from '../launch.ts';
import { SAMPLE_PROJECT } from './sample-project.ts';
import { demoReply } from './script.ts';

const READABLE_PACE = { pieceSize: 6, piecesPerSecond: 90 };

/** The demo has an engine and a home of its own, so it leaves nothing in the user's. It ends with `host`. */
export async function startDemo(host: Engine): Promise<Launch> {
  const scratch = makeScratch({ files: SAMPLE_PROJECT });
  // A language server would ask for trust, which is beside the point here.
  writePreferences(scratch.home, { languageServers: false });
  const model = await startScriptedModel();
  model.otherwise((request) => ({ ...demoReply(request), ...READABLE_PACE }));

  const flags = { baseUrl: model.url, model: 'scripted' };
  const engine = createEngine({ home: scratch.home, flags, interactive: true, fetch });
  const disown = host.onClose(() => engine.close());
  engine.onClose(async () => {
    disown();
    await model.close();
    scratch.remove();
  });
  return { engine, project: scratch.root, scripted: true };
}

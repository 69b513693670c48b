import { mkdirSync, watch } from 'node:fs';
import type { RequestName } from '#shared/contract/index.ts';
import type { Engine } from '../core/engine.ts';
import { perOwner, type Owner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { onTrustChange } from './trust.ts';

const HOME_FILES = /^((config|settings|providers|models|keys)\.json|global\.md)$/;
const VIEWS: RequestName[] = [
  'settings.get',
  'settings.status',
  'settings.instructions',
  'providers.offers',
  'providers.list',
  'models.current',
  'models.list',
  'models.details',
  'trust.list',
];

export function announceSettings(engine: Engine): void {
  for (const view of VIEWS) engine.invalidate(view);
}

const watchHome = perOwner((engine: Engine) => watchFolder(engine, engine, engine.home, HOME_FILES));

/** Refreshes open views when a file is edited by hand. The engine itself rereads files as it uses them. */
export const watchSettings = perOwner((project: Project) => {
  const { engine, origin } = project;
  watchHome(engine);
  watchFolder(project, engine, origin.root, /^\.env$/);
  onTrustChange(project, () => announceSettings(engine));
});

function watchFolder(owner: Owner, engine: Engine, folder: string, names: RegExp): void {
  try {
    if (folder === engine.home) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const watcher = watch(folder, { persistent: false }, (_event, name) => {
      if (names.test(name ?? '')) announceSettings(engine);
    });
    watcher.on('error', () => watcher.close());
    owner.onClose(() => watcher.close());
  } catch {
    // With no watcher to be had, a view catches up when it is next opened.
  }
}

import type { SetupStatus } from '#shared/contract/settings.ts';
import { UserError } from '../core/errors.ts';
import { brokenFiles } from './home-files.ts';
import { requireAccess } from './keys.ts';
import { choose, defaultChoice, type ModelUser } from './models.ts';
import { scopeOf } from './scope.ts';

export async function setupStatus({ project, options }: ModelUser): Promise<SetupStatus> {
  const { engine } = project;
  const broken = brokenFiles(engine).map(({ path, line, reason }) => ({ path, line, reason }));
  const status = { home: engine.home, broken, hasModel: true };
  if (broken.length > 0) return status;
  try {
    const scope = await scopeOf(project);
    const choice = await (options.model ? choose(scope, options.model) : defaultChoice(scope));
    if (choice) await requireAccess(engine, choice.provider);
    return { ...status, hasModel: choice !== undefined };
  } catch (error) {
    if (error instanceof UserError) return { ...status, problem: error.message };
    throw error;
  }
}

import { basename } from 'node:path';
import { prepareCheckpoints } from '../changes/checkpoints.ts';
import { customCommands } from '../commands/custom.ts';
import { messageOf } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { checkHooks } from '../hooks/run.ts';
import { mcpOf } from '../mcp/servers.ts';

const SERVICES: ((project: Project) => unknown)[] = [
  prepareCheckpoints,
  (project) => mcpOf(project).refresh(),
  checkHooks,
  customCommands,
];

/** Starts what works in the background of an open project. What the project ships only asks for trust. */
export function startServices(project: Project): void {
  for (const start of SERVICES) {
    try {
      if (!project.closed) start(project);
    } catch (error) {
      project.engine.emit({
        type: 'notify',
        title: basename(project.root),
        body: messageOf(error),
        project: project.root,
      });
    }
  }
}

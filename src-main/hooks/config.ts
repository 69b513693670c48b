import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Project } from '../core/project.ts';
import { readJsonFile } from '../settings/json-file.ts';
import type { TrustItem } from '../settings/trust.ts';

export const HOOKS_TRUST_ID = 'hooks';
const MAX_TIMEOUT_SECONDS = 3600;

export interface HookEntry {
  command: string;
  name?: string;
  glob?: string;
  /** In seconds. */
  timeout?: number;
}

export interface Hook extends HookEntry {
  after: 'write_file' | 'edit_file';
}

export interface HookConfig {
  path: string;
  hooks: Hook[];
}

function schema(): z.ZodType<{ after_tool?: Partial<Record<Hook['after'], HookEntry[]>> }> {
  // Strict, since a misspelled "glob" would run a formatter on every file.
  const entries = z
    .array(
      z.strictObject({
        command: z.string().trim().min(1),
        name: z.string().optional(),
        glob: z.string().trim().min(1).optional(),
        timeout: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
      }),
    )
    .optional();
  return z.strictObject({
    version: z.literal(1).optional(),
    after_tool: z.strictObject({ write_file: entries, edit_file: entries }).optional(),
  });
}

/** A worktree uses the hooks of the folder that the user opened, since git does not carry `.cass/` over. */
export function hooksPath({ origin }: Project): string | undefined {
  return ['.cass', '.yaac'].map((folder) => join(origin.root, folder, 'hooks.json')).find(existsSync);
}

/** Undefined when the project has no hooks file. Throws a `UserError` for a broken one. */
export function readHooks(project: Project): HookConfig | undefined {
  const path = hooksPath(project);
  if (!path) return undefined;
  const lists = readJsonFile(path, schema)?.after_tool;
  const hooks = (['write_file', 'edit_file'] as const).flatMap((after) =>
    (lists?.[after] ?? []).map((entry) => ({ ...entry, after })),
  );
  return { path, hooks };
}

export function describeHooks(hooks: Hook[]): string {
  return hooks
    .map(
      ({ after, glob = 'any file', command }) =>
        `after ${after === 'write_file' ? 'writing' : 'editing'} ${glob}: ${command}`,
    )
    .join('\n');
}

export function trustItemFor(hooks: Hook[]): TrustItem {
  return {
    id: HOOKS_TRUST_ID,
    title: 'Hooks that run after file changes',
    detail: describeHooks(hooks),
    content: JSON.stringify(hooks),
  };
}

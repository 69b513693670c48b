import { ruleSchema, type Rule } from '../rules.ts';
import { chat, project, request } from './define.ts';

export const permissionsRequests = {
  'permissions.get': request({ chat }).returns<{ rules: Rule[]; fullAccessConfirmed: boolean }>(),
  /** Adds a rule, or puts it in the place of `replaced`. */
  'permissions.saveRule': request({ chat, rule: ruleSchema, replaced: ruleSchema.optional() }),
  'permissions.removeRule': request({ chat, rule: ruleSchema }),
  'permissions.confirmFullAccess': request({ project }),
  /** `problem` says why no sandbox works here. `forced` is set by `--sandbox`. */
  'permissions.sandbox': request({}).returns<{ problem?: string; forced: boolean }>(),
};

import type { RecordOf, ToolCall } from '#shared/records/index.ts';
import { trackChanges } from '../changes/checkpoints.ts';
import type { Chat } from '../chats/chat.ts';
import { settleCalls } from '../chats/interrupted.ts';
import { clipAndSave } from '../chats/saved-output.ts';
import type { EditTool, Tool, ToolContext, ToolOutput } from '../chats/tool.ts';
import { briefOnFolders } from '../context/folder-instructions.ts';
import { permit } from '../permissions/permit.ts';
import { resolvePath } from '../workspace/paths.ts';
import { runChange } from './change.ts';
import type { Toolbox } from './toolbox.ts';
import {
  cutOff,
  denial,
  failure,
  validate,
  type Outcome,
  type SettledCall,
  type ValidCall,
} from './validate.ts';

const CALLS_AT_ONCE = 8;

export interface Step {
  chat: Chat;
  toolbox: Toolbox;
  signal: AbortSignal;
  runChild: ToolContext['runChild'];
}

type RunnableCall = ValidCall<Exclude<Tool, EditTool>>;
type Batch =
  { kind: 'change'; calls: ValidCall<EditTool>[] } | { kind: 'together' | 'alone'; calls: RunnableCall[] };

/**
 * The one way that a call takes effect: validate → permit → review → checkpoint → run → hooks → record.
 * `wasCut` says that the reply ended inside its last call. `review` is one that a restart left pending.
 */
export async function runCalls(
  step: Step,
  calls: ToolCall[],
  { wasCut = false, review }: { wasCut?: boolean; review?: RecordOf<'review'> } = {},
): Promise<void> {
  const { chat, toolbox, signal } = step;
  const valid: ValidCall[] = [];
  for (const call of calls) {
    const checked = wasCut && call === calls.at(-1) ? cutOff(call) : validate(call, toolbox);
    if ('outcome' in checked) await record(step, checked);
    else valid.push(checked);
  }

  for (const batch of intoBatches(valid)) {
    signal.throwIfAborted();
    chat.log.assertWritten();
    if (batch.kind === 'change') {
      const pending = batch.calls.some(({ id }) => review?.calls.includes(id)) ? review : undefined;
      const { results, rejected } = await runChange(chat, batch.calls, signal, pending);
      for (const result of results) await record(step, result);
      if (rejected) return settleCalls(chat, 'skipped');
    } else {
      // Every call must have ended before a failure or a stop leaves the step.
      const ends = await Promise.allSettled(batch.calls.map((call) => runOne(step, call)));
      for (const end of ends) if (end.status === 'rejected') throw end.reason;
    }
  }
  await briefOnFolders(
    chat,
    valid.flatMap((call) => pathsUsed(chat, call)),
  );
}

function pathsUsed(chat: Chat, { tool, input }: ValidCall): string[] {
  try {
    return 'paths' in tool ? tool.paths(input, chat).map((path) => resolvePath(chat.project.root, path)) : [];
  } catch {
    // The call's own result already says what is wrong with its paths.
    return [];
  }
}

/** Neighbouring edits make one change, and neighbouring reads run side by side. */
function intoBatches(calls: ValidCall[]): Batch[] {
  const batches: Batch[] = [];
  for (const { tool, ...call } of calls) {
    const last = batches.at(-1);
    if (tool.effect === 'edit') {
      if (last?.kind === 'change') last.calls.push({ ...call, tool });
      else batches.push({ kind: 'change', calls: [{ ...call, tool }] });
      continue;
    }
    const kind = tool.effect === 'read' || (tool.effect === 'chat' && tool.parallel) ? 'together' : 'alone';
    if (kind === 'together' && last?.kind === kind && last.calls.length < CALLS_AT_ONCE) {
      last.calls.push({ ...call, tool });
    } else {
      batches.push({ kind, calls: [{ ...call, tool }] });
    }
  }
  return batches;
}

async function runOne(step: Step, call: RunnableCall): Promise<void> {
  const { chat, signal } = step;
  const { id, tool, input } = call;
  let outcome: Outcome;
  let savedAt: string | undefined;
  try {
    chat.project.assertPresent();
    const verdict = await permit(chat, tool, input, signal);
    if (verdict.allowed) {
      const { failed, savedAt: wholeOutput, ...output } = await execute(step, call);
      savedAt = wholeOutput;
      outcome = { ...output, status: failed ? (signal.aborted ? 'cancelled' : 'error') : 'ok' };
    } else {
      outcome = denial(verdict.reason);
    }
  } catch (error) {
    signal.throwIfAborted();
    outcome = failure(error);
  }
  await record(step, { id, outcome }, savedAt);
}

function execute(
  { chat, toolbox, signal, runChild }: Step,
  { id, tool, input }: RunnableCall,
): Promise<ToolOutput> {
  const run = (): Promise<ToolOutput> =>
    tool.run(input, {
      chat,
      callId: id,
      signal,
      resultLimit: toolbox.resultLimit,
      onOutput: (text) => chat.publish({ type: 'output', call: id, text }),
      runChild,
    });
  if (tool.effect === 'command') return trackChanges(chat, tool.command(input).line, run, signal);
  return tool.effect === 'external' ? trackChanges(chat, tool.name, run, signal) : run();
}

async function record(
  { chat, toolbox }: Step,
  { id, outcome }: SettledCall,
  savedAt?: string,
): Promise<void> {
  const text = await clipAndSave(chat, outcome.text, toolbox.resultLimit, savedAt);
  chat.append({ type: 'result', call: id, ...outcome, text });
}

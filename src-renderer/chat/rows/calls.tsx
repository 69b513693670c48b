import clsx from 'clsx';
import {
  BookOpen,
  Bot,
  Braces,
  CirclePause,
  FilePlus2,
  FileText,
  Folder,
  FolderSearch,
  GitCommitHorizontal,
  ListTodo,
  NotebookPen,
  Pencil,
  Plug,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { createElement, useMemo, type ReactNode } from 'react';
import type { RecordOf } from '#shared/records/index.ts';
import { labelOfCall, unwrapCall } from '#shared/views/tool-label.ts';
import { Thumbnail } from '../../enclosures/thumbnail.tsx';
import { useChat } from '../../engine/index.ts';
import { baseName, DiffStat, Spinner, totalOf } from '../../ui/index.ts';
import { Disclosure } from '../disclosure.tsx';
import type { CallEntry } from '../layout-rows.ts';
import { Output } from './output.tsx';
import { PatchView } from './patch-view.tsx';
import { StopSubAgent, SubAgentTranscript } from './sub-agent.tsx';

const ICONS = new Map<string, LucideIcon>([
  ['read_file', FileText],
  ['write_file', FilePlus2],
  ['edit_file', Pencil],
  ['apply_patch', Pencil],
  ['list_dir', Folder],
  ['glob', FolderSearch],
  ['grep', Search],
  ['git_history', GitCommitHorizontal],
  ['shell', SquareTerminal],
  ['shell_job', SquareTerminal],
  ['todos', ListTodo],
  ['sub_agent', Bot],
  ['skill', BookOpen],
  ['create_skill', BookOpen],
  ['create_agent_profile', Bot],
  ['memory_read', NotebookPen],
  ['memory_write', NotebookPen],
  ['lsp', Braces],
]);

/** The row of each of these says all that its arguments do. */
const SELF_EVIDENT = ['read_file', 'list_dir', 'glob', 'grep', 'git_history', 'shell', 'shell_job', 'todos'];

export function Calls({ chat, entries }: { chat: string; entries: [CallEntry, ...CallEntry[]] }): ReactNode {
  const busy = useChat(chat, ({ live }) => live.busy);
  if (entries.length === 1) return <Call chat={chat} entry={entries[0]} />;

  const paths = [...new Set(entries.map(({ call }) => labelOfCall(call).target))];
  return (
    <Disclosure
      id={`reads ${entries[0].key}`}
      icon={busy && entries.some(({ result }) => !result) ? <Spinner /> : <FileText size={14} />}
      holds={entries.map(({ result }) => result?.id)}
      isToolOutput
      summary={
        <>
          <span>{paths.length > 1 ? `Read ${paths.length} files` : 'Read'}</span>{' '}
          <span className="truncate font-mono text-xs text-faint">
            {paths.slice(0, 12).map(baseName).join(', ')}
          </span>
        </>
      }
    >
      <div>
        {entries.map((entry) => (
          <Call key={entry.key} chat={chat} entry={entry} />
        ))}
      </div>
    </Disclosure>
  );
}

function Call({ chat, entry: { key, call, result } }: { chat: string; entry: CallEntry }): ReactNode {
  const { name, input, verb, target } = useMemo(
    () => ({ ...unwrapCall(call), ...labelOfCall(call) }),
    [call],
  );
  const running = useChat(chat, ({ live }) =>
    result || !live.busy
      ? undefined
      : { output: live.outputs[call.id], child: live.children[call.id], asked: live.approvals.length > 0 },
  );
  const child = result?.child ?? running?.child;
  const glyph = ICONS.get(name) ?? (name.startsWith('mcp_') ? Plug : Wrench);
  const failed = result?.status === 'error';
  const command = name === 'shell' && typeof input.command === 'string' ? input.command : undefined;
  const edits = result?.edits ?? [];
  // A diff or a sub-agent's transcript says what the result does, unless the result has more to add.
  const resultAdds = child ? failed : result && (edits.length === 0 || result.text.trim().includes('\n'));

  let icon: ReactNode = createElement(glyph, { size: 14, className: clsx(failed && 'text-danger') });
  if (running)
    icon = running.asked && !child ? <CirclePause size={14} className="text-warning" /> : <Spinner />;

  return (
    <>
      <Disclosure
        id={key}
        icon={icon}
        holds={[result?.id]}
        isToolOutput
        startsOpen={Boolean(running?.output ?? running?.child)}
        actions={running?.child && <StopSubAgent chat={running.child} />}
        summary={
          <>
            <span className={clsx(failed && 'text-danger')}>{verb}</span>{' '}
            {target && (
              <span
                className={clsx('truncate', name === 'sub_agent' ? 'text-fg' : 'font-mono text-xs text-fg')}
              >
                {target}
              </span>
            )}{' '}
            {result && <Outcome result={result} target={target} />}
          </>
        }
      >
        {child && <SubAgentTranscript chat={child} />}
        {edits.map((edit) => (
          <PatchView key={edit.path} chat={chat} edit={edit} />
        ))}
        {!child && edits.length === 0 && (!SELF_EVIDENT.includes(name) || (!result && !command)) && (
          <Output text={Object.keys(input).length > 0 ? describeInput(input) : call.arguments} />
        )}
        {(command ?? resultAdds) && (
          <Output command={command} text={result?.text ?? running?.output ?? ''} live={!result} />
        )}
      </Disclosure>
      {result?.images && (
        <div className="mb-2 ml-5.5 flex flex-wrap gap-1.5 empty:hidden">
          {result.images.map((image, index) => (
            <Thumbnail key={index} image={image} />
          ))}
        </div>
      )}
    </>
  );
}

function Outcome({ result, target }: { result: RecordOf<'result'>; target: string }): ReactNode {
  const { status, summary, edits = [] } = result;
  if (edits.length > 0) return <DiffStat {...totalOf(edits)} />;
  // The row has just named the target.
  const words = summary.startsWith(`${target} `) ? summary.slice(target.length + 1) : summary;
  const colour =
    { ok: 'text-faint', error: 'text-danger', denied: 'text-warning' }[status as string] ?? 'text-faint';
  return (
    <span className={clsx('max-w-[min(24rem,35cqw)] shrink-0 truncate text-xs', colour)}>
      {words || status}
    </span>
  );
}

/** Texts stay as they are, so that code in an argument reads as code. */
function describeInput(input: Record<string, unknown>): string {
  return Object.entries(input)
    .map(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
      return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
    })
    .join('\n');
}

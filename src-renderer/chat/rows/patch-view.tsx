import clsx from 'clsx';
import { ExternalLink } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { AppliedEdit } from '#shared/records/index.ts';
import { spellOutUnseen } from '#shared/unseen.ts';
import { fire, useChat } from '../../engine/index.ts';
import { CodeLine, useHighlighted } from '../../ui/highlight/highlighted.tsx';
import { Badge, DiffStat, IconButton } from '../../ui/index.ts';
import { useWindow } from '../../window/window-store.ts';
import { patchLines } from './patch-lines.ts';

const SIGNS = {
  '+': { row: 'bg-success-soft', sign: 'text-success' },
  '-': { row: 'bg-danger-soft', sign: 'text-danger' },
  ' ': { row: '', sign: '' },
};

/** A light diff of one applied edit. */
export function PatchView({ chat, edit }: { chat: string; edit: AppliedEdit }): ReactNode {
  const lines = useMemo(() => patchLines(edit.patch), [edit.patch]);
  const code = lines.map((line) => (line.sign ? line.text : '')).join('\n');
  const highlighted = useHighlighted(
    code,
    edit.path
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase(),
  );
  const project = useWindow((state) => state.project);
  const root = useChat(chat, (view) => view.worktree) ?? project;
  const path = /^([/\\]|\w:)/.test(edit.path) ? edit.path : `${root}/${edit.path}`;
  const line = lines.find(({ sign }) => sign === '+')?.number;

  return (
    <div className="overflow-hidden rounded-lg border">
      <div className="flex h-8 items-center gap-2 bg-sunken pr-1 pl-3">
        <span className="truncate font-mono text-xs">{spellOutUnseen(edit.path)}</span>
        {edit.kind !== 'modified' && <Badge>{edit.kind}</Badge>}
        <DiffStat added={edit.added} removed={edit.removed} />
        {edit.kind !== 'deleted' && (
          <IconButton
            size="sm"
            icon={ExternalLink}
            label="Open in your editor"
            className="ml-auto"
            onClick={() => fire('host.openFile', { path, line })}
          />
        )}
      </div>
      {lines.length > 0 && (
        <div tabIndex={0} className="max-h-96 overflow-auto border-t font-mono text-xs/5 -outline-offset-2">
          <div className="w-max min-w-full">
            {lines.map(({ sign, number, text }, index) =>
              sign ? (
                <div key={index} className={clsx('flex pr-3 whitespace-pre', SIGNS[sign].row)}>
                  <span className="w-11 shrink-0 pr-1 text-right text-faint select-none">{number}</span>
                  <span className={clsx('w-5 shrink-0 text-center select-none', SIGNS[sign].sign)}>
                    {sign}
                  </span>
                  <span>
                    <CodeLine text={text} tokens={highlighted[index]} />
                  </span>
                </div>
              ) : (
                <div key={index} className="bg-sunken pl-8 text-faint select-none">
                  {text}
                </div>
              ),
            )}
          </div>
        </div>
      )}
    </div>
  );
}

import clsx from 'clsx';
import { FileDiff, FileMinus, FilePlus } from 'lucide-react';
import { useEffect, useRef, type CSSProperties, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { ChangedFile } from '#shared/contract/changes.ts';
import { DiffStat } from '../ui/index.ts';
import { useKeys } from './key-scope.tsx';

const ROW_HEIGHT = 28;
/** Half a row shows that there are more. */
const MOST_ROWS_ABOVE = 5.5;

const KINDS = {
  created: { icon: FilePlus, colour: 'text-success' },
  modified: { icon: FileDiff, colour: 'text-faint' },
  deleted: { icon: FileMinus, colour: 'text-danger' },
};

interface FileBrowserProps<File extends ChangedFile> {
  files: File[];
  selected: File;
  onSelect: (file: File) => void;
  /** A tick box for each file. */
  ticks?: { label: string; has: (file: File) => boolean; toggle: (file: File) => void };
  marks?: (file: File) => ReactNode;
  /** The selected file. */
  children: ReactNode;
}

/** A list of changed files, above the selected one when narrow and beside it when wide. */
export function FileBrowser<File extends ChangedFile>(props: FileBrowserProps<File>): ReactNode {
  const { files, selected, onSelect, ticks, marks, children } = props;
  const list = useRef<VListHandle>(null);
  const index = files.indexOf(selected);
  const step = (by: number): void => onSelect(files.at((index + by) % files.length) ?? selected);
  useKeys({ ']': () => step(1), '[': () => step(-1), ArrowDown: () => step(1), ArrowUp: () => step(-1) });
  useEffect(() => {
    list.current?.scrollToIndex(index, { align: 'nearest' });
  }, [index]);

  const height = Math.min(files.length, MOST_ROWS_ABOVE) * ROW_HEIGHT + 9;
  return (
    <div className="@container flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col @4xl:flex-row">
        {(files.length > 1 || ticks) && (
          <div
            role="group"
            aria-label="Files"
            style={{ '--height': `${height}px` } as CSSProperties}
            className="h-(--height) shrink-0 border-b py-1 @4xl:h-auto @4xl:w-64 @6xl:w-76 @4xl:border-r @4xl:border-b-0"
          >
            <VList ref={list} data={files} itemSize={ROW_HEIGHT} keepMounted={[index]} className="px-1.5">
              {(file) => (
                <FileRow
                  key={file.path}
                  file={file}
                  isSelected={file === selected}
                  onSelect={() => onSelect(file)}
                  tick={
                    ticks && { label: ticks.label, on: ticks.has(file), toggle: () => ticks.toggle(file) }
                  }
                >
                  {marks?.(file)}
                </FileRow>
              )}
            </VList>
          </div>
        )}
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
      </div>
    </div>
  );
}

interface FileRowProps {
  file: ChangedFile;
  isSelected: boolean;
  onSelect: () => void;
  tick?: { label: string; on: boolean; toggle: () => void };
  children: ReactNode;
}

function FileRow({ file, isSelected, onSelect, tick, children }: FileRowProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const row = button.current;
    if (isSelected && row?.closest('[role=group]')?.matches(':has(button:focus)')) row.focus();
  }, [isSelected]);

  const tabIndex = isSelected ? 0 : -1;
  return (
    <div className={clsx('flex h-7 items-center rounded-md', isSelected ? 'bg-selected' : 'hover:bg-hover')}>
      {tick && (
        <input
          type="checkbox"
          aria-label={`${tick.label} ${file.path}`}
          tabIndex={tabIndex}
          checked={tick.on}
          onChange={tick.toggle}
          className="ml-2 shrink-0"
        />
      )}
      <button
        ref={button}
        type="button"
        tabIndex={tabIndex}
        aria-current={isSelected}
        onClick={onSelect}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left -outline-offset-2"
      >
        <FileName file={file} struck={tick?.on === false} />
        {children}
        <DiffStat added={file.added} removed={file.removed} />
      </button>
    </div>
  );
}

function FileName({ file, struck }: { file: ChangedFile; struck?: boolean }): ReactNode {
  const { icon: Icon, colour } = KINDS[file.kind];
  const cut = file.path.search(/[^/\\]*$/);
  return (
    <>
      <Icon size={14} role="img" aria-label={file.kind} className={colour} />
      <span title={file.path} className="min-w-0 flex-1 truncate">
        <span className={clsx(struck && 'text-faint line-through')}>{file.path.slice(cut)}</span>{' '}
        <span className="ml-0.5 text-xs text-faint">{file.path.slice(0, Math.max(0, cut - 1))}</span>
      </span>
    </>
  );
}

interface FileHeaderProps {
  file: ChangedFile;
  badge?: ReactNode;
  children?: ReactNode;
}

/** The selected file's name, with its controls. */
export function FileHeader({ file, badge, children }: FileHeaderProps): ReactNode {
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-3.5">
      <FileName file={file} />
      {file.note && <span className="truncate text-xs text-faint">{file.note}</span>}
      {badge}
      <DiffStat added={file.added} removed={file.removed} />
      <div className="flex shrink-0 items-center gap-0.5">{children}</div>
    </div>
  );
}

import { FileCheck, GitMerge, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FileDecision, PlannedFile, PlannedTexts, RestorePlan } from '#shared/contract/changes.ts';
import { count } from '#shared/words.ts';
import { call, useRequest } from '../engine/index.ts';
import { ConflictBars } from '../review/conflict-bars.tsx';
import { hasMarkers } from '../review/conflicts.ts';
import { DiffView } from '../review/diff/diff-view.tsx';
import { FileBrowser, FileHeader } from '../review/file-browser.tsx';
import { KeyScope } from '../review/key-scope.tsx';
import { Badge, Banner, Button, Dialog, EmptyState, Loaded, toast, toastError } from '../ui/index.ts';
import { Caveats } from './caveats.tsx';

/** What the user has decided for one file of the plan. */
interface Choice {
  skip?: boolean;
  overwrite?: boolean;
  /** A conflict as edited so far. */
  text?: string;
}

interface RestoreDialogProps {
  chat: string;
  project?: string;
  plan: string;
  onClose: () => void;
  onApplied?: () => void;
}

/** Undefined for a conflict that is still open. Empty where the plan needs no decision. */
function decisionsFor({ path, status }: PlannedFile, choice: Choice = {}): FileDecision[] | undefined {
  if (choice.skip) return [{ path, choice: 'skip' }];
  if (status !== 'conflict') return [];
  if (choice.overwrite) return [{ path, choice: 'overwrite' }];
  const { text } = choice;
  return text === undefined || hasMarkers(text) ? undefined : [{ path, choice: 'text', text }];
}

export function RestoreDialog({ chat, plan, onClose, onApplied }: RestoreDialogProps): ReactNode {
  const preview = useRequest('restore.preview', { chat, plan });
  const [choices, setChoices] = useState<ReadonlyMap<string, Choice>>(new Map());
  const [applying, setApplying] = useState(false);
  const { title = 'Restore', verb = 'Restore', files = [], movesHead } = preview.data ?? {};
  const decided = files.map((file) => decisionsFor(file, choices.get(file.path)));
  const open = decided.filter((decisions) => !decisions).length;
  const writes = files.filter(({ path }) => !choices.get(path)?.skip).length;

  const apply = async (): Promise<void> => {
    setApplying(true);
    try {
      const { written } = await call('restore.apply', {
        chat,
        plan,
        decisions: decided.flatMap((one) => one ?? []),
      });
      if (written > 0)
        toast(title, { detail: `${count(written, 'file')} changed. The timeline can take it back.` });
      onClose();
      onApplied?.();
    } catch (error) {
      toastError(error);
      // A choice made for the file as it was must not overwrite what it has since become.
      setChoices((old) => new Map(Array.from(old, ([path, { skip }]) => [path, { skip }])));
      setApplying(false);
    }
  };

  const footer = (
    <>
      <span role="status" className="mr-auto truncate text-muted">
        {open > 0
          ? `${count(open, 'conflict')} to resolve or untick`
          : files.length > 0 && `${count(writes, 'file')} will change`}
      </span>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        busy={applying}
        disabled={!preview.data || open > 0 || (writes === 0 && !movesHead && files.length > 0)}
        onClick={() => void apply()}
      >
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog
      title={title}
      description={`Nothing is written until you confirm, and what is replaced is kept.${movesHead ? ' The conversation moves too.' : ''}`}
      size="xl"
      fill
      footer={footer}
      // In the editor, Esc only leaves the text.
      onClose={() => document.activeElement?.closest('.monaco-editor') ?? onClose()}
    >
      <KeyScope aria-label="Preview">
        <Loaded query={preview}>
          {(loaded) => (
            <Preview
              chat={chat}
              plan={loaded}
              choices={choices}
              onChoose={(path, choice) =>
                setChoices((old) => new Map(old).set(path, { ...old.get(path), ...choice }))
              }
            />
          )}
        </Loaded>
      </KeyScope>
    </Dialog>
  );
}

interface PreviewProps {
  chat: string;
  plan: RestorePlan;
  choices: ReadonlyMap<string, Choice>;
  onChoose: (path: string, choice: Choice) => void;
}

function Preview({ chat, plan, choices, onChoose }: PreviewProps): ReactNode {
  const { files } = plan;
  const [path, setPath] = useState(files.find(({ status }) => status === 'conflict')?.path);
  const selected = files.find((file) => file.path === path) ?? files[0];
  const isIn = (file: PlannedFile): boolean => !choices.get(file.path)?.skip;
  return (
    <>
      <Caveats caveats={plan.caveats} />
      {selected ? (
        <FileBrowser
          files={files}
          selected={selected}
          onSelect={(file) => setPath(file.path)}
          ticks={{ label: 'Include', has: isIn, toggle: (file) => onChoose(file.path, { skip: isIn(file) }) }}
          marks={(file) => isIn(file) && <Status file={file} choice={choices.get(file.path)} />}
        >
          <PlannedChange
            key={selected.path}
            chat={chat}
            plan={plan.id}
            file={selected}
            choice={choices.get(selected.path) ?? {}}
            onChoose={(choice) => onChoose(selected.path, choice)}
          />
        </FileBrowser>
      ) : (
        <EmptyState icon={FileCheck} title="No file needs to change">
          They are already as they were at that point.
        </EmptyState>
      )}
    </>
  );
}

function Status({ file, choice }: { file: PlannedFile; choice?: Choice }): ReactNode {
  if (file.status === 'clean') return null;
  if (file.status === 'merged') return <Badge tone="accent">merged</Badge>;
  return decisionsFor(file, choice) ? (
    <Badge tone="success">resolved</Badge>
  ) : (
    <Badge tone="danger">conflict</Badge>
  );
}

interface PlannedChangeProps {
  chat: string;
  plan: string;
  file: PlannedFile;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

function PlannedChange({ chat, plan, file, choice, onChoose }: PlannedChangeProps): ReactNode {
  const texts = useRequest('restore.file', { chat, plan, path: file.path });
  return (
    <>
      <FileHeader file={file} />
      {file.status === 'merged' && (
        <Banner icon={GitMerge}>This file was edited later. Those edits stay.</Banner>
      )}
      {file.status === 'conflict' && (
        <Banner
          tone="warning"
          icon={TriangleAlert}
          actions={
            <Button size="sm" onClick={() => onChoose({ overwrite: !choice.overwrite, skip: false })}>
              {choice.overwrite ? 'Do not overwrite' : 'Overwrite the file'}
            </Button>
          }
        >
          {choice.overwrite
            ? 'The later edits to this file will be replaced.'
            : texts.data?.marked === undefined
              ? 'This file was changed later, and the two cannot be merged. Overwrite it or untick it.'
              : 'The same lines were edited later. Choose a side, press E to edit, or untick the file.'}
        </Banner>
      )}
      <Loaded query={texts}>
        {(loaded) =>
          loaded.marked === undefined || choice.overwrite ? (
            <DiffView path={file.path} before={loaded.before} after={loaded.after} binary={loaded.binary} />
          ) : (
            <Resolver
              key={texts.dataUpdatedAt}
              path={file.path}
              texts={loaded}
              edited={choice.text}
              onEdit={(text) => onChoose({ text })}
            />
          )
        }
      </Loaded>
    </>
  );
}

interface ResolverProps {
  path: string;
  texts: PlannedTexts;
  edited?: string;
  onEdit: (text: string) => void;
}

function Resolver({ path, texts, edited, onEdit }: ResolverProps): ReactNode {
  const [start] = useState(edited ?? texts.marked ?? null);
  return (
    <DiffView path={path} before={texts.before} after={start} onEdit={onEdit} editable>
      {(session) => <ConflictBars session={session} />}
    </DiffView>
  );
}

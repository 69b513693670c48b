import { useState, type ReactNode } from 'react';
import type { ChangedFile } from '#shared/contract/changes.ts';
import { count } from '#shared/words.ts';
import { fire, useAction, useRequest } from '../engine/index.ts';
import { Button, Dialog, DiffStat, isShortcut, TextArea, toast } from '../ui/index.ts';

interface CommitDialogProps {
  chat: string;
  files: ChangedFile[];
  onClose: () => void;
}

export function CommitDialog({ chat, files, onClose }: CommitDialogProps): ReactNode {
  const [left, setLeft] = useState<string[]>([]);
  const [typed, setTyped] = useState<string>();
  const paths = files.map(({ path }) => path).filter((path) => !left.includes(path));
  // Each suggestion costs a request to the model, so ticking a box does not ask for one.
  const [described, setDescribed] = useState(paths);
  const suggestion = useRequest('changes.suggestMessage', { chat, paths: described });
  const committing = useAction('changes.commit');
  const message = typed ?? suggestion.data ?? '';
  const ready = paths.length > 0 && message.trim() !== '' && !committing.isPending;

  const commit = (): void => {
    if (!ready) return;
    const onSuccess = ({ commit: id }: { commit: string }): void => {
      toast(`Committed ${count(paths.length, 'file')} as ${id.slice(0, 7)}`);
      onClose();
    };
    committing.mutate({ chat, paths, message }, { onSuccess });
  };
  // A commit's hooks may take long.
  const cancel = (): void => (committing.isPending ? fire('chat.cancel', { chat }) : onClose());
  const suggestAgain = (): void => {
    setTyped(undefined);
    if (paths.join() === described.join()) void suggestion.refetch();
    else setDescribed(paths);
  };

  const footer = (
    <>
      <Button
        variant="quiet"
        className="mr-auto"
        busy={suggestion.isFetching}
        disabled={paths.length === 0}
        onClick={suggestAgain}
      >
        Suggest a message
      </Button>
      <Button onClick={cancel}>Cancel</Button>
      <Button variant="primary" disabled={!ready} busy={committing.isPending} onClick={commit}>
        Commit {count(paths.length, 'file')}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Commit"
      description="Each file is committed as it is on disk, with any edits of your own. The repository’s git hooks run."
      onClose={cancel}
      footer={footer}
    >
      <TextArea
        label="Commit message"
        rows={4}
        placeholder={suggestion.isFetching ? 'Writing a suggestion…' : undefined}
        error={suggestion.error?.message}
        value={message}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => isShortcut(event, 'Mod+Enter') && commit()}
      />
      <div role="group" aria-label="Files" className="mt-4 max-h-64 overflow-y-auto rounded-lg border p-1">
        {files.map(({ path, added, removed }) => (
          <label key={path} className="flex h-7 items-center gap-2 rounded-md px-2 hover:bg-hover">
            <input
              type="checkbox"
              checked={!left.includes(path)}
              onChange={({ target }) =>
                setLeft(target.checked ? left.filter((other) => other !== path) : [...left, path])
              }
            />
            <span className="min-w-0 flex-1 truncate">{path}</span>
            <DiffStat added={added} removed={removed} />
          </label>
        ))}
      </div>
    </Dialog>
  );
}

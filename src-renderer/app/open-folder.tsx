import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Button, Dialog, TextField } from '../ui/index.ts';
import { openProject } from '../window/window-store.ts';

/** A browser cannot show the folders of the machine that Cass runs on, so there the path is typed. */
export function FolderPathForm({ onOpened }: { onOpened?: () => void }): ReactNode {
  const [path, setPath] = useState('');
  const open = useMutation({ mutationFn: openProject, onSuccess: () => onOpened?.() });
  return (
    <form
      className="flex w-full items-start gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        open.mutate(path.trim());
      }}
    >
      <TextField
        label="Folder path"
        hideLabel
        autoFocus
        mono
        placeholder="/path/to/project"
        className="flex-1"
        value={path}
        error={open.error?.message}
        onChange={(event) => setPath(event.target.value)}
      />
      <Button type="submit" variant="primary" disabled={!path.trim()} busy={open.isPending}>
        Open folder
      </Button>
    </form>
  );
}

export function OpenFolderDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="Open a folder"
      description="Type its path on the machine where Cass runs."
      onClose={onClose}
    >
      <FolderPathForm onOpened={onClose} />
    </Dialog>
  );
}

import { FileText, Folder } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Attachment } from '#shared/records/index.ts';
import { Button, Dialog, PlainText } from '../ui/index.ts';

/** Opens the text that the model gets. */
export function AttachmentChip({ attachment: { name, text } }: { attachment: Attachment }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        size="sm"
        icon={name.endsWith('/') ? Folder : FileText}
        title={name}
        onClick={() => setOpen(true)}
      >
        <span className="max-w-56 truncate font-normal">{name}</span>
      </Button>
      {open && (
        <Dialog title={name} size="lg" fill onClose={() => setOpen(false)}>
          <div tabIndex={0} className="overflow-y-auto p-5 outline-none">
            <PlainText text={text} limit={50_000} className="font-mono text-xs" />
          </div>
        </Dialog>
      )}
    </>
  );
}

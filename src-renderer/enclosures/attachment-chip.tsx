import { FileText, Folder } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Attachment } from '#shared/records/index.ts';
import { Button, Dialog, PlainText } from '../ui/index.ts';

/** Opens the text that the model gets. `tall` matches the thumbnails in the composer. */
export function AttachmentChip({ attachment, tall }: { attachment: Attachment; tall?: boolean }): ReactNode {
  const { name, text } = attachment;
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        size="sm"
        icon={name.endsWith('/') ? Folder : FileText}
        title={name}
        className={tall ? 'h-14! rounded-lg! px-3.5!' : undefined}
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

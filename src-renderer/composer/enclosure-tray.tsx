import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Draft } from '#shared/contract/composer.ts';
import { AttachmentChip } from '../enclosures/attachment-chip.tsx';
import { Thumbnail } from '../enclosures/thumbnail.tsx';
import { Spinner } from '../ui/index.ts';
import { focusComposer } from '../window/window-store.ts';
import { updateDraft } from './drafts.ts';

/** The images and files that will go with the message. */
export function EnclosureTray({
  chat,
  draft,
  loading,
}: {
  chat: string;
  draft: Draft;
  loading: boolean;
}): ReactNode {
  const { images, attachments } = draft;
  if (images.length + attachments.length === 0 && !loading) return null;
  return (
    <ul aria-label="Attached" className="flex flex-wrap items-end gap-2.5 px-3 pt-3">
      {images.map((image, index) => (
        <Removable
          key={image.blob}
          name={image.name}
          onRemove={() => updateDraft(chat, { images: images.toSpliced(index, 1) })}
        >
          <Thumbnail image={image} small />
        </Removable>
      ))}
      {attachments.map((attachment, index) => (
        <Removable
          key={index}
          name={attachment.name}
          onRemove={() => updateDraft(chat, { attachments: attachments.toSpliced(index, 1) })}
        >
          <AttachmentChip attachment={attachment} tall />
        </Removable>
      ))}
      {loading && (
        <li className="flex size-14 items-center justify-center rounded-lg border border-dashed text-faint">
          <Spinner label="Attaching" />
        </li>
      )}
    </ul>
  );
}

function Removable({
  name,
  onRemove,
  children,
}: {
  name: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="relative flex">
      {children}
      <button
        type="button"
        aria-label={`Remove ${name}`}
        onClick={() => {
          onRemove();
          focusComposer();
        }}
        className="absolute -top-1.5 -right-1.5 flex size-4.5 items-center justify-center rounded-full bg-muted text-canvas ring-2 ring-raised hover:bg-fg"
      >
        <X size={11} />
      </button>
    </li>
  );
}

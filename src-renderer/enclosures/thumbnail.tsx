import clsx from 'clsx';
import { ImageOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Image } from '#shared/records/index.ts';
import { useRequest } from '../engine/index.ts';
import { Dialog } from '../ui/index.ts';

/** Opens the image at full size. */
export function Thumbnail({ image, small }: { image: Image; small?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const { data, isError } = useRequest('blob.base64', { blob: image.blob }, { staleTime: Infinity });
  const source = data && `data:${image.mime};base64,${data}`;
  return (
    <>
      <button
        type="button"
        aria-label={`View ${image.name}`}
        title={isError ? `${image.name} is no longer stored` : image.name}
        disabled={!source}
        onClick={() => setOpen(true)}
        className={clsx(
          'flex shrink-0 cursor-zoom-in items-center justify-center overflow-hidden rounded-lg border border-line-strong bg-sunken text-faint',
          small ? 'size-14' : 'h-24 w-36',
        )}
      >
        {source && <img src={source} alt={image.name} decoding="async" className="size-full object-cover" />}
        {isError && <ImageOff size={18} />}
      </button>
      {open && (
        <Dialog title={image.name} size="xl" onClose={() => setOpen(false)}>
          <img
            src={source}
            alt={image.name}
            className="mx-auto max-h-[calc(100vh-140px)] rounded-lg border"
          />
        </Dialog>
      )}
    </>
  );
}

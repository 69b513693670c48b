import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { createContext, use, type ReactNode } from 'react';
import { create } from 'zustand';

/** Kept outside the rows, which unmount when they scroll out of view. */
export const useDetails = create(() => ({ allOpen: false, chosen: {} as Record<string, boolean> }));

export function setOpen(id: string, open: boolean): void {
  useDetails.setState(({ chosen }) => ({ chosen: { ...chosen, [id]: open } }));
}

export function toggleAllDetails(): void {
  useDetails.setState(({ allOpen }) => ({ allOpen: !allOpen, chosen: {} }));
}

/** The record that find-in-chat is on. What holds it unfolds. */
export const FoundRecord = createContext<string | undefined>(undefined);

interface DisclosureProps {
  id: string;
  icon: ReactNode;
  /** The one line that always shows. */
  summary: ReactNode;
  /** Controls at the end of that line. */
  actions?: ReactNode;
  /** The records whose text is inside. */
  holds?: (string | undefined)[];
  startsOpen?: boolean;
  /** Whether the key that expands all tool output opens it. */
  isToolOutput?: boolean;
  children: ReactNode;
}

export function Disclosure(props: DisclosureProps): ReactNode {
  const { id, icon, summary, actions, holds, startsOpen = false, isToolOutput = false, children } = props;
  const found = use(FoundRecord);
  const holdsFound = found !== undefined && holds?.includes(found) === true;
  const open =
    useDetails(({ allOpen, chosen }) => chosen[id] ?? (startsOpen || (allOpen && isToolOutput))) ||
    holdsFound;

  return (
    <div className="@container">
      <div className="flex items-center gap-1">
        <DisclosureLine id={id} open={open} icon={icon}>
          {summary}
        </DisclosureLine>
        {actions}
      </div>
      {open && <div className="mt-0.5 mb-2 ml-1.5 flex flex-col gap-2 border-l pl-3.75">{children}</div>}
    </div>
  );
}

export function DisclosureLine(props: {
  id: string;
  open: boolean;
  icon: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { id, open, icon, children } = props;
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={() => setOpen(id, !open)}
      className="group/line -ml-1.5 flex h-7 max-w-full min-w-0 items-center gap-2 rounded-md px-1.5 text-left whitespace-nowrap text-muted -outline-offset-2 hover:bg-hover"
    >
      <span className="flex text-faint">{icon}</span>
      {children}
      <ChevronRight
        size={12}
        className={clsx(
          'text-faint transition',
          open ? 'rotate-90' : 'opacity-0 group-hover/line:opacity-100 group-focus-visible/line:opacity-100',
        )}
      />
    </button>
  );
}

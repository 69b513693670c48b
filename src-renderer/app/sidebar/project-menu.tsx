import { AppWindow, ChevronsUpDown, Folder, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { fire, useRequest } from '../../engine/index.ts';
import { baseName, Logo, Menu, toastError, type MenuItem } from '../../ui/index.ts';
import { chooseFolder, perform } from '../../window/window-store.ts';

const RECENT_SHOWN = 8;

export function ProjectMenu({ project }: { project: string }): ReactNode {
  const startup = useRequest('host.startup', {}).data;
  const recent = (startup?.recentProjects ?? []).filter((path) => path !== project).slice(0, RECENT_SHOWN);

  const items: (MenuItem | 'separator')[] = recent.map((path) => ({
    label: baseName(path),
    detail: path,
    icon: Folder,
    onSelect: () => perform({ type: 'open-project', path }),
  }));
  if (items.length > 0) items.push('separator');
  items.push({
    label: 'Open folder…',
    icon: FolderOpen,
    shortcut: 'Mod+Shift+O',
    onSelect: () => void chooseFolder().catch(toastError),
  });
  if (startup?.host === 'desktop') {
    items.push({ label: 'New window', icon: AppWindow, onSelect: () => fire('host.newWindow', {}) });
  }

  const trigger = (
    <button
      type="button"
      title={project}
      aria-label={`Project: ${baseName(project)}`}
      className="flex h-8 min-w-0 items-center gap-2 rounded-md px-1.5 font-semibold hover:bg-hover data-[state=open]:bg-selected"
    >
      <Logo size={20} />
      <span className="truncate">{baseName(project)}</span>
      <ChevronsUpDown size={12} className="text-faint" />
    </button>
  );
  return <Menu trigger={trigger} items={items} />;
}

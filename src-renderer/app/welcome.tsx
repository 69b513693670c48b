import { ArrowRight, Folder, FolderOpen, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { baseName, Button, Logo, toastError } from '../ui/index.ts';
import { chooseFolder, perform, startDemo, useWindow } from '../window/window-store.ts';
import { FolderPathForm } from './open-folder.tsx';

const RECENT_SHOWN = 6;

export function Welcome(): ReactNode {
  const startup = useWindow((state) => state.startup);
  const recent = startup?.recentProjects.slice(0, RECENT_SHOWN) ?? [];
  return (
    <main className="flex min-h-0 flex-1 overflow-y-auto bg-surface p-8">
      <div className="m-auto flex w-full max-w-md flex-col items-center pb-8 text-center">
        <Logo size={56} />
        <h1 className="mt-5 text-2xl font-semibold tracking-tight">Welcome to Cass</h1>
        <p className="mt-2 mb-7 text-base text-balance text-muted">
          See every change before it lands, and take any change back.
        </p>
        {startup?.host === 'browser' ? (
          <FolderPathForm />
        ) : (
          <>
            <Button variant="primary" icon={FolderOpen} onClick={() => void chooseFolder().catch(toastError)}>
              Open folder
            </Button>
            <p className="mt-3 text-xs text-faint">or drop a folder on this window</p>
          </>
        )}
        {recent.length === 0 && (
          <Button
            variant="quiet"
            icon={Play}
            className="mt-10"
            onClick={() => void startDemo().catch(toastError)}
          >
            Try the demo, with no key needed
          </Button>
        )}
        {recent.length > 0 && (
          <nav aria-label="Recent folders" className="mt-10 w-full text-left">
            <h2 className="section-title mb-2 px-1">Recent</h2>
            <div className="rounded-xl border bg-raised p-1 shadow-card">
              {recent.map((path) => (
                <button
                  key={path}
                  type="button"
                  onClick={() => perform({ type: 'open-project', path })}
                  className="group flex w-full items-center gap-3 rounded-lg px-3 py-2 text-left hover:bg-hover"
                >
                  <Folder size={16} className="text-faint" />
                  <span className="min-w-0 flex-1">
                    <span className="block truncate font-medium">{baseName(path)}</span>
                    <span className="block truncate text-xs text-faint">{path}</span>
                  </span>
                  <ArrowRight size={14} className="invisible text-faint group-hover:visible" />
                </button>
              ))}
            </div>
          </nav>
        )}
      </div>
    </main>
  );
}

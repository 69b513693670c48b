import { Bug, Compass, FlaskConical, Folder, GitBranch, ScanEye } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRequest } from '../engine/index.ts';
import { baseName, Logo } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { insertIntoComposer, useWindow } from '../window/window-store.ts';

const FIX_TESTS = {
  icon: FlaskConical,
  title: 'Fix failing tests',
  prompt: 'Run the tests, and fix whatever fails.',
};
const STARTERS = [
  {
    icon: Compass,
    title: 'Explain this project',
    prompt: 'Explain this project: what it does, how it is laid out, and where to start reading.',
  },
  FIX_TESTS,
  { icon: ScanEye, title: 'Check my changes', prompt: 'Look over my uncommitted changes for bugs and gaps.' },
  { icon: Bug, title: 'Track down a bug', prompt: 'Find the cause of this bug, and fix it: ' },
];

const CHIP = 'flex h-6 min-w-0 items-center gap-1.5 rounded-full border px-2.5 text-xs text-muted';

/** What an empty chat shows in place of a transcript. */
export function Starters({ chat, project }: PaneProps): ReactNode {
  const branch = useRequest('project.open', { path: project }, { refetchOnWindowFocus: true }).data
    ?.gitBranch;
  // The demo's script knows only the one task.
  const starters = useWindow(({ startup }) => startup?.scripted) ? [FIX_TESTS] : STARTERS;
  // With no model, the next step is the set-up card above.
  if (useRequest('settings.status', { chat }).data?.hasModel === false) return null;

  return (
    <div className="@container absolute inset-0 flex overflow-y-auto p-6">
      <div className="m-auto flex w-full max-w-md flex-col items-center">
        <Logo size={40} />
        <h2 className="mt-4 text-xl font-semibold tracking-tight">What shall we work on?</h2>
        <div className="mt-3 flex max-w-full gap-1.5">
          <span title={project} className={CHIP}>
            <Folder size={12} />
            <span className="truncate">{baseName(project)}</span>
          </span>
          {branch && (
            <span className={CHIP}>
              <GitBranch size={12} />
              <span className="truncate">{branch}</span>
            </span>
          )}
        </div>
        <div className="mt-8 grid w-full gap-2 @sm:grid-cols-2">
          {starters.map(({ icon: Icon, title, prompt }) => (
            <button
              key={title}
              type="button"
              onClick={() => insertIntoComposer(prompt)}
              className="flex h-10 items-center gap-2.5 rounded-lg border px-3 text-left text-muted transition-colors hover:border-line-strong hover:bg-hover hover:text-fg only:col-span-full only:mx-auto"
            >
              <Icon size={15} className="text-accent" />
              {title}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

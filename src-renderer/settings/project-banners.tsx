import { FileWarning, KeyRound, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BrokenFile } from '#shared/contract/settings.ts';
import { isWaiting } from '#shared/views/trust.ts';
import { oneLine } from '#shared/words.ts';
import { fire, useRequest } from '../engine/index.ts';
import { Banner, Button } from '../ui/index.ts';
import { lazyExport } from '../window/lazy-export.tsx';
import type { PaneProps } from '../window/props.ts';
import { showDialog } from '../window/window-store.ts';

const FirstRun = lazyExport(() => import('./first-run.tsx'), 'FirstRun');

/** Whatever stands between the user and a working chat. */
export function ProjectBanners({ chat, project }: PaneProps): ReactNode {
  const status = useRequest(
    'settings.status',
    { chat },
    { keepPrevious: true, refetchOnWindowFocus: true },
  ).data;
  return (
    <>
      {status?.broken.map((file) => (
        <BrokenFileBanner key={file.path} {...file} />
      ))}
      <TrustBanner project={project} />
      {status?.problem && (
        <Banner
          tone="warning"
          icon={KeyRound}
          actions={
            <Button size="sm" onClick={() => showDialog('setup')}>
              Set up providers…
            </Button>
          }
        >
          {status.problem}
        </Banner>
      )}
      {status?.hasModel === false && <FirstRun chat={chat} project={project} />}
    </>
  );
}

function TrustBanner({ project }: { project: string }): ReactNode {
  const pending = useRequest('trust.list', { project }).data?.filter(isWaiting) ?? [];
  if (pending.length === 0) return null;
  const actions = (
    <>
      <Button size="sm" onClick={() => showDialog('trust')}>
        Review and trust…
      </Button>
      <Button size="sm" variant="quiet" onClick={() => fire('trust.decline', { project, items: pending })}>
        Keep off
      </Button>
    </>
  );
  return (
    <Banner tone="warning" icon={ShieldQuestion} actions={actions}>
      <span className="font-medium">Off until you trust it:</span>{' '}
      {oneLine(pending.map(({ title }) => title).join(', '), 200)}
    </Banner>
  );
}

export function BrokenFileBanner({ path, line, reason }: BrokenFile): ReactNode {
  return (
    <Banner
      tone="danger"
      icon={FileWarning}
      actions={
        <Button size="sm" onClick={() => fire('host.openFile', { path, line })}>
          Open file
        </Button>
      }
    >
      <span className="font-mono wrap-anywhere">{path}</span>
      {line && `, line ${line}`}: {reason}. Cass leaves the file as it is, and goes on once you fix it.
    </Banner>
  );
}

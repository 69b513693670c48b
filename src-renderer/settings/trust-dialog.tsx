import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TrustEntry } from '#shared/contract/settings.ts';
import { isWaiting } from '#shared/views/trust.ts';
import { fire, useAction, useRequest } from '../engine/index.ts';
import { ExactText } from '../permissions/exact-text.tsx';
import { Badge, Button, Dialog, EmptyState, Loaded } from '../ui/index.ts';
import type { DialogProps } from '../window/props.ts';

const STATES = {
  new: { tone: 'warning', label: 'New' },
  changed: { tone: 'warning', label: 'Changed since you trusted it' },
  declined: { tone: 'neutral', label: 'Kept off' },
  trusted: { tone: 'success', label: 'Trusted' },
} as const;

export function TrustDialog({ project, onClose }: DialogProps): ReactNode {
  const entries = useRequest('trust.list', { project });
  const grant = useAction('trust.grant');
  const pending = entries.data?.filter(isWaiting) ?? [];
  const trust = (items: TrustEntry[]): void =>
    grant.mutate({ project, items }, { onSuccess: () => items === pending && onClose() });
  const footer = (
    <>
      <Button autoFocus onClick={onClose}>
        {pending.length > 0 ? 'Not now' : 'Done'}
      </Button>
      {pending.length > 0 && (
        <Button variant="primary" busy={grant.isPending} onClick={() => trust(pending)}>
          {pending.length > 1 ? `Trust all ${pending.length}` : 'Trust'}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title="What may run in this project"
      description="These can run programs as you, or send your code elsewhere. Each stays off until you trust it, and asks again if it changes."
      footer={footer}
      onClose={onClose}
    >
      <Loaded query={entries}>
        {(all) =>
          all.length === 0 ? (
            <EmptyState icon={ShieldCheck} title="Nothing needs your trust">
              A project's MCP servers, hooks, commands, language servers and .env settings appear here.
            </EmptyState>
          ) : (
            <ul className="flex flex-col gap-3">
              {all.map((entry) => (
                <li key={entry.id} aria-label={entry.title}>
                  <div className="mb-1 flex min-h-8 items-center gap-2">
                    <span className="min-w-0 font-medium wrap-anywhere">
                      <bdi>{entry.title}</bdi>
                    </span>
                    <Badge tone={STATES[entry.state].tone} className="mr-auto">
                      {STATES[entry.state].label}
                    </Badge>
                    {entry.state === 'trusted' ? (
                      <Button
                        size="sm"
                        variant="quiet"
                        onClick={() => fire('trust.revoke', { project, id: entry.id })}
                      >
                        Revoke
                      </Button>
                    ) : (
                      (pending.length > 1 || !isWaiting(entry)) && (
                        <Button size="sm" onClick={() => trust([entry])}>
                          Trust
                        </Button>
                      )
                    )}
                  </div>
                  <ExactText text={entry.detail} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}

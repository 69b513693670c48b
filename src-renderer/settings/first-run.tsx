import { Cloud, Laptop, Play, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Offer } from '#shared/contract/settings.ts';
import { useAction, useRequest } from '../engine/index.ts';
import { Button, Logo, Spinner } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { focusComposer, showDialog } from '../window/window-store.ts';

export function FirstRun({ chat, project }: PaneProps): ReactNode {
  // The user may leave to start a server or sign in, so coming back looks again.
  const { data: offers, error } = useRequest('providers.offers', { project }, { refetchOnWindowFocus: true });
  const demo = useAction('host.demo');
  const startDemo = (): void => demo.mutate({}, { onSuccess: ({ url }) => url && location.assign(url) });
  const foundNothing = offers?.length === 0;
  return (
    <section aria-label="Choose a model" className="max-h-[75%] shrink-0 overflow-y-auto px-4 pt-[12vh] pb-2">
      <div className="mb-6 flex flex-col items-center gap-4">
        <Logo size={40} />
        <p className="text-xl font-semibold tracking-tight">Cass works with any model</p>
      </div>
      <div className="mx-auto max-w-xl rounded-xl border bg-raised shadow-card">
        <div className="px-5 pt-4 pb-3">
          <h2 className="text-lg font-semibold tracking-tight">Choose a model</h2>
          <p className="mt-0.5 flex items-center gap-2 text-muted">
            {!offers && !error && (
              <>
                <Spinner /> Looking for keys and local servers…
              </>
            )}
            {foundNothing && 'No key or local server was found. Adding a provider takes about a minute.'}
            {offers?.[0] && 'Cass found these on your machine. You can switch at any time.'}
            {error?.message}
          </p>
        </div>
        <ul>
          {offers?.map((offer, index) => (
            <OfferRow key={offer.id} chat={chat} offer={offer} isFirst={index === 0} />
          ))}
        </ul>
        <div className="flex flex-wrap gap-2 rounded-b-xl border-t bg-surface px-5 py-3">
          <Button
            variant={foundNothing ? 'primary' : 'secondary'}
            icon={Plug}
            onClick={() => showDialog('setup')}
          >
            Add a provider…
          </Button>
          <Button variant="quiet" icon={Play} busy={demo.isPending} onClick={startDemo}>
            Try the demo
          </Button>
        </div>
      </div>
    </section>
  );
}

function OfferRow({ chat, offer, isFirst }: { chat: string; offer: Offer; isFirst: boolean }): ReactNode {
  const save = useAction('providers.save');
  const Icon = offer.local ? Laptop : Cloud;
  // The row is gone by the time the answer comes, so this cannot be a callback of the mutation.
  const accept = (): void => void save.mutateAsync({ chat, drafts: [offer] }).then(focusComposer, () => {});
  return (
    <li className="flex items-center gap-3 border-t px-5 py-2.5">
      <Icon size={16} className="shrink-0 text-muted" />
      <div className="min-w-0 flex-1">
        <div className="truncate">
          <span className="font-medium">{offer.name}</span>
          <span className="ml-2 font-mono text-xs text-muted">{offer.model}</span>
        </div>
        <div className="truncate text-xs text-faint">
          {offer.found}
          {!offer.model && ', with no model that can call tools'}
        </div>
      </div>
      {offer.model ? (
        <Button variant={isFirst ? 'primary' : 'secondary'} busy={save.isPending} onClick={accept}>
          Use {offer.name}
        </Button>
      ) : (
        <Button onClick={() => showDialog('models')}>Pull a model…</Button>
      )}
    </li>
  );
}

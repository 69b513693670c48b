import { KeyRound, Plug, Trash2 } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { ProviderInfo } from '#shared/contract/settings.ts';
import { describeKey, hasKey } from '#shared/views/keys.ts';
import { fire, useAction, useRequest } from '../engine/index.ts';
import { Badge, Button, ConfirmDialog, Dialog, EmptyState, IconButton, Loaded, toast } from '../ui/index.ts';
import { KeyField } from './key-field.tsx';

export function ProvidersSection({ project, onAdd }: { project: string; onAdd: () => void }): ReactNode {
  const add = (
    <Button icon={Plug} className="self-start" onClick={onAdd}>
      Add a provider…
    </Button>
  );
  return (
    <Loaded query={useRequest('providers.list', { project })}>
      {(all) => {
        const shown = all.filter(({ saved, temporary, key }) => saved || temporary || hasKey(key));
        if (shown.length === 0)
          return (
            <EmptyState icon={Plug} title="No provider yet" action={add}>
              Add a hosted provider with its key, or a server on this machine.
            </EmptyState>
          );
        return (
          <div className="flex flex-col gap-3">
            <ul className="divide-y border-b">
              {shown.map((provider) => (
                <ProviderRow key={provider.id} project={project} provider={provider} />
              ))}
            </ul>
            {add}
          </div>
        );
      }}
    </Loaded>
  );
}

function ProviderRow({ project, provider }: { project: string; provider: ProviderInfo }): ReactNode {
  const { id, name, baseUrl, key, saved, temporary } = provider;
  const [dialog, setDialog] = useState<'key' | 'remove'>();
  const close = (): void => setDialog(undefined);
  return (
    <li aria-label={name} className="flex items-center gap-1 py-3">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span className="shrink-0 font-medium">{name}</span>
          {temporary && <Badge>This run only</Badge>}
          <span className="truncate font-mono text-2xs text-faint">{baseUrl}</span>
        </div>
        <div className={`text-xs ${key.type === 'missing' ? 'text-warning' : 'text-muted'}`}>
          {describeKey(key)}
        </div>
      </div>
      {key.type !== 'codex' && (
        <IconButton icon={KeyRound} label={`Set the key for ${name}`} onClick={() => setDialog('key')} />
      )}
      <IconButton
        icon={Trash2}
        label={`Remove ${name}`}
        disabled={!saved}
        onClick={() => setDialog('remove')}
      />
      {dialog === 'key' && <KeyDialog project={project} provider={provider} onClose={close} />}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Its models and its saved key go too. Your chats, variables and account stay."
          confirm="Remove"
          danger
          onConfirm={() => fire('providers.remove', { project, id })}
          onClose={close}
        />
      )}
    </li>
  );
}

function KeyDialog({
  project,
  provider,
  onClose,
}: {
  project: string;
  provider: ProviderInfo;
  onClose: () => void;
}): ReactNode {
  const form = useId();
  const [key, setKey] = useState('');
  const save = useAction('providers.setKey');
  const onSuccess = (note: string): void => {
    toast(note);
    onClose();
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} disabled={!key.trim()} busy={save.isPending}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={`Key for ${provider.name}`} size="sm" footer={footer} onClose={onClose}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ project, id: provider.id, key }, { onSuccess });
        }}
      >
        <KeyField value={key} keyPage={provider.keyPage} onChange={setKey} />
      </form>
    </Dialog>
  );
}

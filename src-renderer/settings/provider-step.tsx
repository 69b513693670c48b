import { useMutation } from '@tanstack/react-query';
import { CircleAlert, RefreshCw } from 'lucide-react';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import type { ProviderDraft, ProviderInfo } from '#shared/contract/settings.ts';
import { describeKey, hasKey } from '#shared/views/keys.ts';
import { count } from '#shared/words.ts';
import { call } from '../engine/index.ts';
import { Button, Dialog, Select, TextField } from '../ui/index.ts';
import { KeyField } from './key-field.tsx';

const TYPE_AN_ID = '';

interface ProviderStepProps {
  /** Absent for a new custom endpoint. */
  provider?: ProviderInfo;
  draft: ProviderDraft;
  place?: string;
  isLast: boolean;
  onChange: (patch: Partial<ProviderDraft>) => void;
  onBack: () => void;
  onDone: (draft: ProviderDraft) => Promise<void>;
  onClose: () => void;
}

/** One provider's page in the wizard: how to reach it, and which model to use. */
export function ProviderStep(props: ProviderStepProps): ReactNode {
  const { provider, draft, place, isLast, onChange, onBack, onDone, onClose } = props;
  const form = useId();
  const [typesId, setTypesId] = useState(false);
  const discovery = useMutation({ mutationFn: () => call('providers.discover', { draft }) });
  const test = useMutation({ mutationFn: () => call('providers.test', { draft }) });
  const done = useMutation({ mutationFn: () => onDone(draft) });

  const discover = (): void => {
    test.reset();
    discovery.mutate(undefined, {
      onSuccess: ([first]) => first && !draft.model && onChange({ model: first }),
    });
  };
  const discoverAtOnce = useRef(provider && provider.key.type !== 'missing' ? discover : undefined);
  useEffect(() => discoverAtOnce.current?.(), []);

  const change = (patch: Partial<ProviderDraft>): void => {
    test.reset();
    onChange(patch);
  };
  const submit = (): void =>
    draft.model.trim() ? test.mutate(undefined, { onSuccess: () => done.mutate() }) : discover();
  const models = discovery.data ?? [];
  const error = done.error ?? test.error ?? discovery.error;

  const footer = (
    <>
      <Button variant="quiet" className="mr-auto" onClick={onBack}>
        Back
      </Button>
      {test.error && (
        <Button onClick={() => done.mutate()}>{isLast ? 'Save anyway' : 'Continue anyway'}</Button>
      )}
      <Button variant="primary" type="submit" form={form} busy={test.isPending || done.isPending}>
        {isLast ? 'Check and save' : 'Check and continue'}
      </Button>
    </>
  );
  return (
    <Dialog title={provider?.name ?? 'Custom endpoint'} description={place} footer={footer} onClose={onClose}>
      <form
        id={form}
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <AccessFields provider={provider} draft={draft} onChange={change} />
        <div className="flex items-start gap-2">
          {models.length > 0 && !typesId ? (
            <Select
              label="Model"
              className="flex-1"
              hint={`Found ${count(models.length, 'model')}.`}
              value={draft.model}
              options={[
                ...[...new Set([...models, draft.model])]
                  .filter(Boolean)
                  .map((id) => ({ value: id, label: id })),
                { value: TYPE_AN_ID, label: 'Type an id…' },
              ]}
              onChange={(model) => {
                setTypesId(model === TYPE_AN_ID);
                change({ model });
              }}
            />
          ) : (
            <TextField
              label="Model"
              className="flex-1"
              mono
              autoFocus={typesId}
              hint={
                discovery.isSuccess && models.length === 0
                  ? 'The server lists no model that can call tools. Type an id.'
                  : 'Type an id, or let Cass ask the server.'
              }
              value={draft.model}
              onChange={({ target }) => {
                setTypesId(true);
                change({ model: target.value });
              }}
            />
          )}
          <Button
            className="mt-6"
            icon={RefreshCw}
            busy={discovery.isPending}
            onClick={() => {
              setTypesId(false);
              discover();
            }}
          >
            {discovery.isError ? 'Try again' : 'Find models'}
          </Button>
        </div>
        {error && (
          <div role="alert" className="flex gap-2 rounded-lg bg-danger-soft px-3 py-2 text-xs">
            <CircleAlert size={14} className="mt-px shrink-0 text-danger" />
            <span className="min-w-0 wrap-anywhere">{error.message}</span>
          </div>
        )}
      </form>
    </Dialog>
  );
}

function AccessFields({
  provider,
  draft,
  onChange,
}: Pick<ProviderStepProps, 'provider' | 'draft' | 'onChange'>): ReactNode {
  if (provider?.key.type === 'codex') {
    return (
      <p className="text-muted">
        Cass reads the Codex app's sign-in, and never changes it. If you have not signed in yet, run{' '}
        <code className="font-mono text-xs">codex login</code> first.
      </p>
    );
  }
  return (
    <>
      {!provider?.keyPage && (
        <TextField
          label="Address"
          mono
          placeholder="https://example.com/v1"
          hint={!provider && 'Any server that speaks Chat Completions.'}
          value={draft.baseUrl}
          onChange={({ target }) => onChange({ baseUrl: target.value })}
        />
      )}
      {!provider && (
        <TextField
          label="Name"
          placeholder="Optional"
          value={draft.name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
      )}
      <KeyField
        placeholder={
          provider && hasKey(provider.key)
            ? describeKey(provider.key)
            : provider?.key.type === 'missing'
              ? undefined
              : 'Optional'
        }
        keyPage={provider?.keyPage}
        value={draft.key}
        onChange={(key) => onChange({ key })}
      />
    </>
  );
}

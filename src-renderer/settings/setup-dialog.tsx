import { useState, type ReactNode } from 'react';
import type { ProviderDraft, ProviderInfo } from '#shared/contract/settings.ts';
import { hasKey } from '#shared/views/keys.ts';
import { call, useRequest } from '../engine/index.ts';
import { Badge, Button, Dialog, Loaded, toast } from '../ui/index.ts';
import type { DialogProps } from '../window/props.ts';
import { ProviderStep } from './provider-step.tsx';

const CUSTOM = '';

/** First the providers are ticked, then each gets a page. Nothing is saved before the last. */
export function SetupDialog({ chat, project, onClose }: DialogProps): ReactNode {
  const providers = useRequest('providers.list', { project });
  const [chosen, setChosen] = useState<string[]>([]);
  const [drafts, setDrafts] = useState<Record<string, ProviderDraft>>({});
  const [step, setStep] = useState(-1);
  const id = chosen[step];

  if (id !== undefined) {
    const provider = providers.data?.find((one) => one.id === id);
    const isLast = step === chosen.length - 1;
    const goOn = async (draft: ProviderDraft): Promise<void> => {
      if (!isLast) return setStep(step + 1);
      const all = chosen.map((one) => drafts[one] ?? draft);
      const notes = await call('providers.save', { chat, drafts: all });
      toast(`Ready, with ${all[0]?.model}`, { detail: notes.join(' ') });
      onClose();
    };
    return (
      <ProviderStep
        key={id}
        provider={provider}
        draft={drafts[id] ?? draftOf(provider)}
        place={chosen.length > 1 ? `Provider ${step + 1} of ${chosen.length}` : undefined}
        isLast={isLast}
        onChange={(patch) =>
          setDrafts((all) => ({ ...all, [id]: { ...(all[id] ?? draftOf(provider)), ...patch } }))
        }
        onBack={() => setStep(step - 1)}
        onDone={goOn}
        onClose={onClose}
      />
    );
  }

  const tile = (value: string, name: string, badge?: string): ReactNode => (
    <label
      key={value}
      className="flex h-9 items-center gap-2.5 rounded-lg border px-3 hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft"
    >
      <input
        type="checkbox"
        className="accent-accent-solid"
        checked={chosen.includes(value)}
        onChange={({ target }) =>
          setChosen(target.checked ? [...chosen, value] : chosen.filter((one) => one !== value))
        }
      />
      <span className="min-w-0 flex-1 truncate">{name}</span>
      {badge && <Badge tone="success">{badge}</Badge>}
    </label>
  );
  const tilesOf = (list: ProviderInfo[]): ReactNode =>
    list.map((one) =>
      tile(one.id, one.name, one.saved ? 'Saved' : hasKey(one.key) ? 'Key found' : undefined),
    );
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={chosen.length === 0} onClick={() => setStep(0)}>
        Continue
      </Button>
    </>
  );
  return (
    <Dialog
      title="Add providers"
      description="Tick one or several. New chats use the one that you tick first."
      size="lg"
      footer={footer}
      onClose={onClose}
    >
      <Loaded query={providers}>
        {(all) => (
          <div className="flex flex-col gap-4">
            <TileGroup title="Hosted">
              {tilesOf(all.filter(({ local, temporary }) => !local && !temporary))}
            </TileGroup>
            <TileGroup title="Your own">
              {tilesOf(all.filter(({ local, temporary }) => local && !temporary))}
              {tile(CUSTOM, 'Custom endpoint')}
            </TileGroup>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function TileGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <fieldset>
      <legend className="section-title mb-2">{title}</legend>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-2">{children}</div>
    </fieldset>
  );
}

function draftOf(provider?: ProviderInfo): ProviderDraft {
  const { id, name = '', baseUrl = '', defaultModel = '' } = provider ?? {};
  return { id, name, baseUrl, key: '', model: defaultModel };
}

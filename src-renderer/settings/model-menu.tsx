import { Command } from 'cmdk';
import { Check, HardDriveDownload, Plug, Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DialogName } from '#shared/actions.ts';
import type { ModelChoice } from '#shared/contract/settings.ts';
import { formatTokens } from '../context/format.ts';
import { fire, useRequest } from '../engine/index.ts';
import { Button, Loaded } from '../ui/index.ts';
import { showDialog } from '../window/window-store.ts';

/** Some providers list hundreds. The rest appear as the user types. */
const MOST_PER_PROVIDER = 50;

export function ModelMenu({
  chat,
  current,
  onClose,
}: {
  chat: string;
  current?: string;
  onClose: () => void;
}): ReactNode {
  const [query, setQuery] = useState('');
  const choices = useRequest('models.list', { chat });
  const typed = query.trim();
  const choose = (ref: string): void => {
    fire('models.choose', { chat, ref });
    onClose();
  };
  const open = (dialog: DialogName): void => {
    onClose();
    showDialog(dialog);
  };
  return (
    <>
      <Command label="Search models" shouldFilter={false} defaultValue={current} loop>
        <div className="flex items-center gap-2 border-b px-3">
          <Search size={14} className="text-faint" />
          <Command.Input
            autoFocus
            value={query}
            onValueChange={setQuery}
            placeholder="Search, or type provider:model"
            className="h-9 min-w-0 flex-1 outline-none"
          />
        </div>
        <Command.List label="Models" className="max-h-72 scroll-py-1 overflow-y-auto p-1">
          <Loaded query={choices}>
            {(all) => (
              <>
                {groupsOf(all, typed).map(([provider, models]) => (
                  <Command.Group
                    key={provider}
                    heading={<div className="section-title px-2 pt-2 pb-1">{provider}</div>}
                  >
                    {models.map(({ ref, name, contextWindow }) => (
                      <Command.Item
                        key={ref}
                        value={ref}
                        title={ref}
                        onSelect={() => choose(ref)}
                        className="menu-item"
                      >
                        <span className="min-w-0 flex-1 truncate">{name}</span>
                        {contextWindow && (
                          <span className="text-xs text-muted tabular-nums">
                            {formatTokens(contextWindow)}
                          </span>
                        )}
                        <span className="w-3.5">
                          {ref === current && <Check size={14} aria-label="In use" />}
                        </span>
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
                {/^\S+$/.test(typed) && !all.some(({ ref, id }) => ref === typed || id === typed) && (
                  <Command.Item value={typed} onSelect={() => choose(typed)} className="menu-item text-muted">
                    Use <span className="truncate font-mono text-xs">{typed}</span>
                  </Command.Item>
                )}
                <Command.Empty className="px-2 py-4 text-center text-faint">
                  {typed ? 'No model matches.' : 'No provider is set up yet.'}
                </Command.Empty>
              </>
            )}
          </Loaded>
        </Command.List>
      </Command>
      <div className="flex gap-1 border-t p-1">
        <Button variant="quiet" size="sm" icon={Plug} onClick={() => open('setup')}>
          Add a provider…
        </Button>
        <Button variant="quiet" size="sm" icon={HardDriveDownload} onClick={() => open('models')}>
          Ollama models…
        </Button>
      </div>
    </>
  );
}

function groupsOf(choices: ModelChoice[], query: string): [string, ModelChoice[]][] {
  const words = query.toLowerCase().split(/\s+/);
  const groups = new Map<string, ModelChoice[]>();
  for (const choice of choices) {
    const text = `${choice.ref} ${choice.name} ${choice.providerName}`.toLowerCase();
    const group = groups.get(choice.providerName) ?? [];
    if (group.length < MOST_PER_PROVIDER && words.every((word) => text.includes(word)))
      groups.set(choice.providerName, [...group, choice]);
  }
  return [...groups];
}

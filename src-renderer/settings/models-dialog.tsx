import { Download, HardDrive } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { OllamaModel, Pull } from '#shared/contract/settings.ts';
import { describePull, formatModelSize } from '#shared/views/pulls.ts';
import { count } from '#shared/words.ts';
import { call, fire, useAction, useRequest } from '../engine/index.ts';
import {
  Badge,
  Button,
  Dialog,
  EmptyState,
  Loaded,
  Switch,
  TextField,
  toast,
  toastError,
} from '../ui/index.ts';
import type { DialogProps } from '../window/props.ts';

export function ModelsDialog({ chat, project, onClose }: DialogProps): ReactNode {
  const [showAll, setShowAll] = useState(false);
  const models = useRequest('ollama.list', { project });
  const pulls = useRequest('ollama.pulls', {}).data ?? [];
  const current = useRequest('models.current', { chat }).data?.ref;
  const choose = useAction('models.choose');
  const withoutTools = models.data?.filter(({ tools }) => tools === false).length ?? 0;
  const shown = models.data?.filter(({ tools }) => showAll || tools !== false) ?? [];
  return (
    <Dialog
      title="Ollama models"
      description="Cass needs a model that can call tools."
      footer={<PullForm project={project} />}
      onClose={onClose}
    >
      <Loaded query={models}>
        {() => (
          <div className="flex flex-col gap-3">
            {shown.length + pulls.length === 0 ? (
              <EmptyState icon={HardDrive} title="No model that can call tools">
                Pull one below, such as qwen3:8b.
              </EmptyState>
            ) : (
              <ul className="divide-y rounded-lg border">
                {shown.map((model) => (
                  <ModelRow
                    key={model.ref}
                    model={model}
                    inUse={model.ref === current}
                    onUse={() => choose.mutate({ chat, ref: model.ref }, { onSuccess: onClose })}
                  />
                ))}
                {pulls.map((pull) => (
                  <PullRow key={pull.name} pull={pull} />
                ))}
              </ul>
            )}
            {withoutTools > 0 && (
              <Switch
                label={`Show ${count(withoutTools, 'model')} without tools`}
                checked={showAll}
                onChange={setShowAll}
              />
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function ModelRow({
  model,
  inUse,
  onUse,
}: {
  model: OllamaModel;
  inUse: boolean;
  onUse: () => void;
}): ReactNode {
  return (
    <li className="flex h-11 items-center gap-2 px-3">
      <span className="truncate font-mono text-xs">{model.id}</span>
      {model.tools === false && <Badge tone="warning">No tools</Badge>}
      {model.vision && <Badge>Vision</Badge>}
      <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
        {model.size && formatModelSize(model.size)}
      </span>
      <div className="flex w-14 shrink-0 justify-end">
        {inUse ? (
          <Badge tone="success">In use</Badge>
        ) : (
          <Button size="sm" aria-label={`Use ${model.id}`} onClick={onUse}>
            Use
          </Button>
        )}
      </div>
    </li>
  );
}

function PullRow({ pull }: { pull: Pull }): ReactNode {
  const percent = pull.total ? Math.floor((100 * (pull.completed ?? 0)) / pull.total) : undefined;
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <div className="flex justify-between gap-2 text-xs">
          <span className="truncate font-mono">{pull.name}</span>
          <span className="shrink-0 text-muted tabular-nums">{describePull(pull)}</span>
        </div>
        <div
          role="progressbar"
          aria-label={`Pulling ${pull.name}`}
          aria-valuenow={percent}
          className="mt-1.5 h-1 rounded-full bg-selected"
        >
          <div
            className="h-full rounded-full bg-accent-solid transition-[width]"
            style={{ width: `${percent ?? 0}%` }}
          />
        </div>
      </div>
      <Button
        size="sm"
        aria-label={`Cancel pulling ${pull.name}`}
        onClick={() => fire('ollama.cancel', { name: pull.name })}
      >
        Cancel
      </Button>
    </li>
  );
}

/** A pull goes on when the dialog closes, so its end is told in a toast. */
function PullForm({ project }: { project: string }): ReactNode {
  const [name, setName] = useState('');
  const pull = (): void => {
    call('ollama.pull', { project, name }).then(
      (finished) => finished && toast(`Pulled ${name}`),
      toastError,
    );
    setName('');
  };
  return (
    <form
      className="flex flex-1 gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        pull();
      }}
    >
      <TextField
        label="Model to pull"
        hideLabel
        mono
        className="flex-1"
        placeholder="qwen3:8b"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <Button type="submit" icon={Download} disabled={!name.trim()}>
        Pull
      </Button>
    </form>
  );
}

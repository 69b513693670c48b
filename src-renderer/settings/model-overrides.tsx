import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { ModelOverrides as Overrides } from '#shared/contract/settings.ts';
import type { ModelInfo } from '#shared/models.ts';
import { call, useRequest } from '../engine/index.ts';
import { Button, Loaded, Select, TextField } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { parseNumber } from './preference-text.ts';

type Texts = Record<'window' | 'input' | 'cached' | 'output', string>;

/** A model's window and prices, where the user knows better than the provider says. */
export function ModelOverrides({ chat, project }: PaneProps): ReactNode {
  const choices = useRequest('models.list', { chat }).data ?? [];
  const current = useRequest('models.current', { chat }).data?.ref;
  const [picked, setPicked] = useState<string>();
  const ref = picked ?? current ?? choices[0]?.ref;
  const details = useRequest('models.details', { project, ref: ref ?? '' }, { enabled: ref !== undefined });
  if (ref === undefined) return null;
  const refs = [...new Set([...choices.map((choice) => choice.ref), ref])];
  return (
    <section aria-label="Window and prices" className="flex flex-col gap-3">
      <h3 className="font-medium">Window and prices</h3>
      <Select
        label="Model to adjust"
        hideLabel
        value={ref}
        options={refs.map((value) => ({ value, label: value }))}
        onChange={setPicked}
      />
      <Loaded query={details}>
        {(data) => <OverridesForm key={JSON.stringify(data)} project={project} {...data} />}
      </Loaded>
    </section>
  );
}

function OverridesForm({
  project,
  info,
  overrides,
}: {
  project: string;
  info: ModelInfo;
  overrides: Overrides;
}): ReactNode {
  const { contextWindow, price } = overrides;
  const saved: Texts = {
    window: String(contextWindow ?? ''),
    input: String(price?.input ?? ''),
    cached: String(price?.cached ?? ''),
    output: String(price?.output ?? ''),
  };
  const [texts, setTexts] = useState(saved);
  const save = useMutation({
    mutationFn: async () =>
      call('models.override', { project, ref: info.ref, overrides: overridesOf(texts) }),
  });
  const field = (name: keyof Texts, label: string, placeholder?: string): ReactNode => (
    <TextField
      label={label}
      inputMode="decimal"
      placeholder={placeholder}
      value={texts[name]}
      onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
    />
  );
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
        {field(
          'window',
          'Window, tokens',
          contextWindow ? undefined : info.contextWindow.toLocaleString('en-US'),
        )}
        {field('input', 'Input price')}
        {field('cached', 'Cached price')}
        {field('output', 'Output price')}
      </div>
      <div className="flex items-center justify-between gap-4">
        <p
          role={save.error ? 'alert' : undefined}
          className={`text-xs ${save.error ? 'text-danger' : 'text-faint'}`}
        >
          {save.error?.message ??
            'Prices are US dollars per million tokens. Costs from them are marked as estimates.'}
        </p>
        <Button
          type="submit"
          disabled={JSON.stringify(texts) === JSON.stringify(saved)}
          busy={save.isPending}
        >
          Save
        </Button>
      </div>
    </form>
  );
}

function overridesOf(texts: Texts): Overrides {
  const [contextWindow, input, cached, output] = [texts.window, texts.input, texts.cached, texts.output].map(
    parseNumber,
  );
  if (contextWindow !== undefined && !(Number.isInteger(contextWindow) && contextWindow > 0))
    throw new Error('The window is a whole number of tokens, as in 128000.');
  if (input !== undefined && output !== undefined) return { contextWindow, price: { input, cached, output } };
  if ((input ?? cached ?? output) !== undefined)
    throw new Error('Give both an input and an output price, or neither.');
  return { contextWindow };
}

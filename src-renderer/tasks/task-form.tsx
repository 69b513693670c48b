import { useState, type FormEvent, type ReactNode } from 'react';
import { Button, Segmented, TextField } from '../ui/index.ts';
import { runCommand } from '../window/window-store.ts';

const KINDS = [
  { value: 'shell', label: 'Command' },
  { value: 'prompt', label: 'Prompt' },
] as const;

const REPEATS = [
  { value: 'every', label: 'Every' },
  { value: 'in', label: 'Once in' },
  { value: 'cron', label: 'Cron' },
] as const;

const EXAMPLES = {
  every: '5m',
  in: '30 minutes',
  cron: '0 9 * * 1-5',
  shell: 'npm test',
  prompt: 'Remind me to commit',
};

export function TaskForm({ onDone }: { onDone: () => void }): ReactNode {
  const [kind, setKind] = useState<(typeof KINDS)[number]['value']>('shell');
  const [repeat, setRepeat] = useState<(typeof REPEATS)[number]['value']>('every');
  const [text, setText] = useState('');
  const [when, setWhen] = useState('');
  const [error, setError] = useState<string>();
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    runCommand(`/schedule ${repeat} ${when.trim() || EXAMPLES[repeat]} ${kind} ${text}`).then(
      onDone,
      (failure: Error) => setError(failure.message),
    );
  };

  return (
    <form
      aria-label="New task"
      onSubmit={submit}
      className="flex flex-col gap-2.5 rounded-lg border bg-raised p-3"
    >
      <Segmented label="Kind" value={kind} options={KINDS} onChange={setKind} />
      <TextField
        label="What to run"
        hideLabel
        autoFocus
        mono={kind === 'shell'}
        placeholder={EXAMPLES[kind]}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="flex items-start gap-2">
        <div className="flex h-8 items-center">
          <Segmented label="Repeat" value={repeat} options={REPEATS} onChange={setRepeat} />
        </div>
        <TextField
          label="When"
          hideLabel
          className="flex-1"
          placeholder={EXAMPLES[repeat]}
          error={error}
          value={when}
          onChange={(event) => setWhen(event.target.value)}
        />
      </div>
      <div className="flex justify-end gap-2">
        <Button variant="quiet" onClick={onDone}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Schedule
        </Button>
      </div>
    </form>
  );
}

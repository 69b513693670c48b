import { Pencil, Trash2 } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import type { Rule } from '#shared/rules.ts';
import { call, fire, useRequest } from '../engine/index.ts';
import { Badge, Button, IconButton, Loaded, Select, TextField } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';

const VERDICTS = [
  { value: 'allow', label: 'Allow', tone: 'success' },
  { value: 'ask', label: 'Ask', tone: 'warning' },
  { value: 'deny', label: 'Deny', tone: 'danger' },
] as const;
const SCOPES = [
  { value: 'project', label: 'This project' },
  { value: 'chat', label: 'This chat' },
] as const;
const BLANK: Rule = { verdict: 'allow', pattern: '', scope: 'project' };

export function PermissionsSection({ chat }: PaneProps): ReactNode {
  const permissions = useRequest('permissions.get', { chat });
  return (
    <section aria-label="Rules" className="flex flex-col gap-3">
      <div>
        <h3 className="font-medium">Rules for commands and MCP tools</h3>
        <p className="text-xs text-faint">
          A rule names a command’s first words, or an MCP tool. Every part of a command line is judged, and
          the strictest rule wins. Deny and ask rules hold in full access too.
        </p>
      </div>
      <Loaded query={permissions}>
        {({ rules }) =>
          rules.length === 0 ? (
            <p className="rounded-lg border border-dashed p-4 text-center text-xs text-faint">
              No rules yet. Add one below, or choose “Always allow” when Cass asks.
            </p>
          ) : (
            <ul className="divide-y rounded-lg border">
              {rules.map((rule) => (
                <RuleRow key={`${rule.scope} ${rule.pattern}`} chat={chat} rule={rule} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <RuleForm chat={chat} />
    </section>
  );
}

function RuleRow({ chat, rule }: { chat: string; rule: Rule }): ReactNode {
  const [editing, setEditing] = useState(false);
  const verdict = VERDICTS.find(({ value }) => value === rule.verdict);
  if (editing) {
    return (
      <li className="p-2">
        <RuleForm chat={chat} replaced={rule} onDone={() => setEditing(false)} />
      </li>
    );
  }
  return (
    <li className="flex min-h-9 items-center gap-2 py-1 pr-1.5 pl-2.5">
      <Badge tone={verdict?.tone} className="w-12 justify-center">
        {verdict?.label}
      </Badge>
      <code className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">{rule.pattern}</code>
      <span className="pr-1 text-xs text-faint">
        {SCOPES.find(({ value }) => value === rule.scope)?.label ?? 'From --allow'}
      </span>
      {rule.scope !== 'flag' && (
        <>
          <IconButton
            size="sm"
            icon={Pencil}
            label={`Edit ${rule.pattern}`}
            onClick={() => setEditing(true)}
          />
          <IconButton
            size="sm"
            icon={Trash2}
            label={`Remove ${rule.pattern}`}
            onClick={() => fire('permissions.removeRule', { chat, rule })}
          />
        </>
      )}
    </li>
  );
}

function RuleForm({
  chat,
  replaced,
  onDone,
}: {
  chat: string;
  replaced?: Rule;
  onDone?: () => void;
}): ReactNode {
  const [rule, setRule] = useState(replaced ?? BLANK);
  const [error, setError] = useState<string>();
  const change = (patch: Partial<Rule>): void => {
    setRule({ ...rule, ...patch });
    setError(undefined);
  };
  const save = (event: FormEvent): void => {
    event.preventDefault();
    call('permissions.saveRule', { chat, rule, replaced }).then(
      () => (onDone ? onDone() : change({ pattern: '' })),
      (failure: Error) => setError(failure.message),
    );
  };
  return (
    <form
      aria-label={replaced ? 'Edit rule' : 'New rule'}
      onSubmit={save}
      className="flex flex-wrap items-start gap-2"
    >
      <Select
        label="Verdict"
        hideLabel
        className="w-22"
        options={VERDICTS}
        value={rule.verdict}
        onChange={(verdict) => change({ verdict })}
      />
      <TextField
        label="Command or MCP tool"
        hideLabel
        mono
        autoFocus={replaced !== undefined}
        placeholder="npm test"
        className="flex-1 basis-32"
        value={rule.pattern}
        error={error}
        onChange={(event) => change({ pattern: event.target.value })}
      />
      <Select<Rule['scope']>
        label="Scope"
        hideLabel
        className="w-31"
        options={SCOPES}
        value={rule.scope}
        onChange={(scope) => change({ scope })}
      />
      <Button type="submit" disabled={rule.pattern.trim() === ''}>
        {replaced ? 'Save' : 'Add rule'}
      </Button>
      {onDone && (
        <Button variant="quiet" onClick={onDone}>
          Cancel
        </Button>
      )}
    </form>
  );
}

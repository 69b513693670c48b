import { useState, type ReactNode } from 'react';
import {
  PREFERENCE_SPECS,
  type PreferenceName,
  type PreferenceSection,
  type PreferenceSpec,
} from '#shared/preferences.ts';
import { call, useRequest } from '../engine/index.ts';
import { Loaded, Segmented, Switch, TextField } from '../ui/index.ts';
import { formatValue, parseValue } from './preference-text.ts';

export function PreferenceList({
  section,
  children,
}: {
  section: PreferenceSection;
  children?: ReactNode;
}): ReactNode {
  const specs = PREFERENCE_SPECS.filter(([, spec]) => spec.section === section);
  return (
    <Loaded query={useRequest('settings.get', {})}>
      {(preferences) => (
        <div className="divide-y">
          {specs.map(([name, spec]) => (
            <Preference key={name} name={name} spec={spec} value={preferences[name]} />
          ))}
          {children}
        </div>
      )}
    </Loaded>
  );
}

export function SettingRow({
  label,
  help,
  error,
  children,
}: {
  label: string;
  help: string;
  error?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 py-3">
      <div className="min-w-40 flex-1">
        <div>{label}</div>
        <div className="text-xs text-faint">{help}</div>
        {error && (
          <div role="alert" className="mt-0.5 text-xs wrap-anywhere text-danger">
            {error}
          </div>
        )}
      </div>
      {children}
    </div>
  );
}

function Preference({
  name,
  spec,
  value,
}: {
  name: PreferenceName;
  spec: PreferenceSpec;
  value: unknown;
}): ReactNode {
  const { label, help, control } = spec;
  const [error, setError] = useState<string>();
  const sandbox = useRequest('permissions.sandbox', {}, { enabled: name === 'sandbox' }).data;
  const obstacle = name === 'sandbox' ? sandbox?.problem : undefined;
  /** What is being typed, until it is saved. */
  const [text, setText] = useState<string>();
  const save = async (read: () => unknown): Promise<void> => {
    try {
      await call('settings.set', { patch: { [name]: read() } });
      setText(undefined);
      setError(undefined);
    } catch (failure) {
      setError((failure as Error).message);
    }
  };

  let field: ReactNode;
  if (control.type === 'switch') {
    field = (
      <Switch
        label={label}
        hideLabel
        checked={value === true}
        onChange={(checked) => void save(() => checked)}
      />
    );
  } else if (control.type === 'choice') {
    const options = control.choices.map((choice) => ({
      value: choice,
      label: choice.replace(/^./, (first) => first.toUpperCase()),
    }));
    field = (
      <Segmented
        label={label}
        value={String(value)}
        options={options}
        onChange={(choice) => void save(() => choice)}
      />
    );
  } else {
    const commit = (): void => void (text !== undefined && save(() => parseValue(control, text)));
    const unit = 'unit' in control ? control.unit : undefined;
    field = (
      <div className="flex items-center gap-2">
        <TextField
          label={label}
          hideLabel
          className={unit ? 'w-24' : 'w-56'}
          aria-invalid={Boolean(error)}
          placeholder={control.placeholder}
          value={text ?? formatValue(control, value)}
          onChange={({ target }) => setText(target.value)}
          onBlur={commit}
          onKeyDown={({ key }) => key === 'Enter' && commit()}
        />
        {unit && <span className="w-16 text-xs text-faint">{unit}</span>}
      </div>
    );
  }
  return (
    <SettingRow label={label} help={obstacle ? `${help} ${obstacle}` : help} error={error}>
      {field}
    </SettingRow>
  );
}

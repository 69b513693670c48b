import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { useId, type ComponentProps, type ReactNode } from 'react';

interface FieldProps {
  label: string;
  /** Keeps the label for screen readers alone. */
  hideLabel?: boolean;
  hint?: ReactNode;
  error?: string;
  /** Goes on the box around the label and the control. */
  className?: string;
}

type ControlProps = Pick<ComponentProps<'input'>, 'id' | 'aria-describedby' | 'aria-invalid'>;

function Field(props: FieldProps & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, hideLabel, hint, error, className, children } = props;
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={clsx('relative flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'text-xs font-medium'}>
        {label}
      </label>
      {children({ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) })}
      {note && (
        <div
          id={`${id}-note`}
          role={error && 'alert'}
          className={clsx('text-xs', error ? 'text-danger' : 'text-faint')}
        >
          {note}
        </div>
      )}
    </div>
  );
}

type TextProps<Tag extends 'input' | 'textarea'> = FieldProps & ComponentProps<Tag> & { mono?: boolean };

export function TextField(props: TextProps<'input'>): ReactNode {
  const { label, hideLabel, hint, error, className, mono, ...rest } = props;
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <input spellCheck={false} className={clsx('field h-8', mono && 'font-mono')} {...control} {...rest} />
      )}
    </Field>
  );
}

export function TextArea(props: TextProps<'textarea'>): ReactNode {
  const { label, hideLabel, hint, error, className, mono, ...rest } = props;
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <textarea
          rows={3}
          className={clsx('field grow resize-none py-1.5', mono && 'font-mono')}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

interface ChoiceProps<Value extends string> {
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
  disabled?: boolean;
}

export function Select<Value extends string>(props: FieldProps & ChoiceProps<Value>): ReactNode {
  const { value, options, onChange, disabled, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <div className="relative">
          <select
            value={value}
            disabled={disabled}
            onChange={(event) => onChange(event.target.value as Value)}
            className="field h-8 appearance-none truncate pr-7"
            {...control}
          >
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </select>
          <ChevronDown size={14} className="pointer-events-none absolute top-2.25 right-2 text-faint" />
        </div>
      )}
    </Field>
  );
}

export function Segmented<Value extends string>(props: ChoiceProps<Value> & { label: string }): ReactNode {
  const { label, value, options, onChange, disabled } = props;
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="inline-flex w-fit shrink-0 rounded-md bg-selected p-0.5"
    >
      {options.map((option) => (
        <label
          key={option.value}
          className="relative flex h-6 items-center rounded-[5px] px-2.5 text-xs font-medium whitespace-nowrap text-muted has-checked:bg-[light-dark(var(--color-raised),var(--color-line-strong))] has-checked:text-fg has-checked:shadow-xs has-disabled:opacity-50"
        >
          <input
            type="radio"
            name={name}
            disabled={disabled}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 size-full appearance-none rounded-[5px]"
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

interface SwitchProps extends Omit<FieldProps, 'error'> {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

/** A row with its label and hint on the left and the switch on the right. */
export function Switch({
  label,
  hideLabel,
  hint,
  className,
  checked,
  onChange,
  disabled,
}: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('relative flex items-center justify-between gap-4', className)}>
      <div className={hideLabel ? 'sr-only' : 'min-w-0'}>
        <label htmlFor={id}>{label}</label>
        {hint && (
          <div id={`${id}-hint`} className="text-xs text-faint">
            {hint}
          </div>
        )}
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={checked}
        aria-describedby={hint ? `${id}-hint` : undefined}
        disabled={disabled}
        onClick={() => onChange(!checked)}
        className="h-4.5 w-8 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent-solid"
      >
        <span
          className={clsx(
            'block size-3.5 rounded-full bg-on-solid shadow-xs transition-transform',
            checked && 'translate-x-3.5',
          )}
        />
      </button>
    </div>
  );
}

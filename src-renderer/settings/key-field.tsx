import type { ReactNode } from 'react';
import { TextField } from '../ui/index.ts';

interface KeyFieldProps {
  value: string;
  placeholder?: string;
  keyPage?: string;
  onChange: (key: string) => void;
}

export function KeyField({
  value,
  placeholder = 'Paste a key, or type $VARIABLE',
  keyPage,
  onChange,
}: KeyFieldProps): ReactNode {
  const hint = (
    <>
      A key is kept in the system keychain or, without one, in a file that only you can read. A $VARIABLE is
      read from your environment.{' '}
      {keyPage && (
        <a href={keyPage} target="_blank" rel="noreferrer" className="text-accent underline">
          Get a key
        </a>
      )}
    </>
  );
  return (
    <TextField
      label="API key"
      type={value.startsWith('$') ? 'text' : 'password'}
      autoComplete="off"
      placeholder={placeholder}
      hint={hint}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

import type { ReactNode } from 'react';
import { Input } from './field.tsx';

interface FilterInputProps {
  label: string;
  type: 'search' | 'datetime-local';
  value: string;
  apply: (value: string) => void;
}

/** Applies on Enter and on leaving, so that half a word starts no search. */
export function FilterInput({ label, type, value, apply }: FilterInputProps): ReactNode {
  const applyChange = ({ value: typed }: HTMLInputElement): unknown => typed !== value && apply(typed);
  return (
    <Input
      label={label}
      type={type}
      placeholder="Any"
      ref={(input) => {
        // The address may change under the input, by Back or by a link.
        if (input && input.dataset.applied !== value) {
          input.value = value;
          input.dataset.applied = value;
        }
      }}
      onBlur={(event) => applyChange(event.target)}
      onKeyDown={(event) => event.key === 'Enter' && applyChange(event.currentTarget)}
      onChange={(event) => type === 'search' && event.target.value === '' && applyChange(event.target)}
    />
  );
}

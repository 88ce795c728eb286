import type { ReactNode } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: NoInfer<Value>;
  onChange: (value: NoInfer<Value>) => void;
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset className="segmented" aria-label={props.label}>
      {(Object.keys(props.options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
        >
          {props.options[option]}
        </button>
      ))}
    </fieldset>
  );
}

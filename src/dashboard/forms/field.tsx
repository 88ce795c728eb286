import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: string | undefined;
}

interface ControlIds {
  id: string;
  'aria-describedby': string | undefined;
}

function Field({ label, hint, control }: Labelled & { control: (ids: ControlIds) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <span id={`${id}-hint`} className="muted small">
          {hint}
        </span>
      )}
    </div>
  );
}

export function Input({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  const control = (ids: ControlIds): ReactNode => (
    <input autoComplete="off" spellCheck={false} {...ids} {...input} />
  );
  return <Field label={label} hint={hint} control={control} />;
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint} control={(ids) => <textarea spellCheck={false} {...ids} {...area} />} />
  );
}

interface SelectProps extends Labelled, ComponentProps<'select'> {
  /** The text for each value. */
  options: Iterable<readonly [value: string, text: string]>;
}

export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  const control = (ids: ControlIds): ReactNode => (
    <select {...ids} {...select}>
      {Array.from(options, ([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field label={label} hint={hint} control={control} />;
}

export function Checkbox({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
      {hint && <span className="muted small">{hint}</span>}
    </label>
  );
}

/** What was typed into a field, or undefined if it was left empty. */
export const entered = (form: FormData, name: string): string | undefined =>
  String(form.get(name) ?? '') || undefined;

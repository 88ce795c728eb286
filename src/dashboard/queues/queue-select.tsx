import type { ReactNode } from 'react';
import { useQueues } from '../api/lists.ts';
import { Select } from '../forms/field.tsx';

interface QueueSelectProps {
  value: string;
  onChange: (queue: string) => void;
  /** The text for choosing no queue, if that is allowed. */
  any?: string;
}

export function QueueSelect({ value, onChange, any }: QueueSelectProps): ReactNode {
  const options = new Map<string, string>(any ? [['', any]] : []);
  const queues = useQueues().data ?? [];
  for (const { name } of queues) options.set(name, name);
  // An address may name a queue that is gone.
  if (value) options.set(value, value);
  return (
    <Select label="Queue" options={options} value={value} onChange={({ target }) => onChange(target.value)} />
  );
}

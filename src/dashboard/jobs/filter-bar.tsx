import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { JobFilter } from '../../client/index.ts';
import { jobsAddress } from '../addresses.ts';
import { FilterInput } from '../forms/filter-input.tsx';
import { QueueSelect } from '../queues/queue-select.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { FILTER_LABELS, FILTER_NAMES } from './filter.ts';

const TEXTS = ['type', 'group', 'errorCode'] as const;
const TIMES = ['finishedAfter', 'finishedBefore'] as const;
const WITH_CONTROL: readonly string[] = ['queue', 'state', ...TEXTS, ...TIMES];

/** A time as a `datetime-local` input wants it. */
function localTime(time: string | undefined): string {
  const date = new Date(time ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function FilterBar({ filter }: { filter: JobFilter }): ReactNode {
  const change = (name: keyof JobFilter, value: string): void =>
    navigate(jobsAddress({ ...filter, [name]: value }));
  const others = FILTER_NAMES.filter((name) => filter[name] && !WITH_CONTROL.includes(name));

  return (
    <search className="stack">
      <div className="fields filters">
        <QueueSelect
          any="All queues"
          value={filter.queue ?? ''}
          onChange={(queue) => change('queue', queue)}
        />
        {TEXTS.map((name) => (
          <FilterInput
            key={name}
            label={FILTER_LABELS[name]}
            type="search"
            value={filter[name] ?? ''}
            apply={(text) => change(name, text)}
          />
        ))}
        {TIMES.map((name) => (
          <FilterInput
            key={name}
            label={FILTER_LABELS[name]}
            type="datetime-local"
            value={localTime(filter[name])}
            apply={(time) => change(name, time && new Date(time).toISOString())}
          />
        ))}
      </div>
      {others.length > 0 && (
        <div className="row">
          {others.map((name) => (
            <Link
              key={name}
              className="button"
              title="Remove this filter"
              href={jobsAddress({ ...filter, [name]: '' })}
            >
              {FILTER_LABELS[name]} {filter[name] !== true && <Clipped text={`#${filter[name]}`} />} <X />
            </Link>
          ))}
        </div>
      )}
    </search>
  );
}

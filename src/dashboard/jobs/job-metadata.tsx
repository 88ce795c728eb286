import type { ReactNode } from 'react';
import type { Job } from '../../client/index.ts';
import { plural } from '../format/numbers.ts';
import { Card } from '../ui/card.tsx';
import { Code } from '../ui/code.tsx';
import { Facts } from '../ui/facts.tsx';

/** An attribute of an SQS message may have a megabyte. */
const SHOWN_CHARACTERS = 300;

function shown(value: string): ReactNode {
  if (value.length <= SHOWN_CHARACTERS) return value;
  const start = value.slice(0, SHOWN_CHARACTERS).replace(/\p{Surrogate}$/u, '');
  return (
    <>
      <Code text={value}>{start}…</Code>
      <p className="muted small">Copying gives all {plural(value.length, 'character')}.</p>
    </>
  );
}

export function JobMetadata({ job }: { job: Job }): ReactNode {
  const entries = Object.entries(job.metadata ?? {});
  if (entries.length === 0) return null;
  return (
    <Card title="Metadata">
      <div className="padded">
        <Facts facts={entries.map(([name, value]) => [name, shown(value)])} />
      </div>
    </Card>
  );
}

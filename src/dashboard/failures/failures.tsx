import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ErrorCount, Queue } from '../../client/index.ts';
import { jobsAddress, queueAddress } from '../addresses.ts';
import { useErrorCounts } from '../api/lists.ts';
import { BulkButtons } from '../bulk/bulk-buttons.tsx';
import type { Selection } from '../bulk/steps.ts';
import { formatCount, sum } from '../format/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Empty } from '../ui/loaded.tsx';
import { PagedTable } from '../ui/paged-table.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import type { Column } from '../ui/table.tsx';

/** Exactly the jobs of one row: a missing type or code is itself a condition. */
function selectionOf(queue: string, { type, code }: ErrorCount): Selection {
  return {
    queue,
    state: 'failed',
    ...(type === null ? { noType: true } : { type }),
    ...(code === null ? { noErrorCode: true } : { errorCode: code }),
  };
}

function ErrorCell({ queue, error }: { queue: string; error: ErrorCount }): ReactNode {
  return (
    <>
      <Link href={jobsAddress(selectionOf(queue, error))} className="name">
        <Clipped text={error.code ?? 'No error code'} />
      </Link>{' '}
      {error.type && (
        <>
          <span className="muted">in</span> <Clipped text={error.type} />
        </>
      )}
      <p className="muted small two-lines" dir="auto">
        {error.message}
      </p>
    </>
  );
}

function Shares({ queue, error }: { queue: string; error: ErrorCount }): ReactNode {
  const shown = error.groups.slice(0, 3);
  const rest = error.count - sum(shown.map((group) => group.count));
  if (shown.length === 0) return null;
  return (
    <ul className="shares small" data-tone="red">
      {shown.map(({ name, count }) => (
        <li key={name}>
          <Link href={jobsAddress({ ...selectionOf(queue, error), group: name })}>
            <Clipped text={name} />
          </Link>
          <progress aria-label="Share of these failures" max={error.count} value={count} />
          {formatCount(count)}
        </li>
      ))}
      {rest > 0 && (
        <li className="muted">
          others <span /> {formatCount(rest)}
        </li>
      )}
    </ul>
  );
}

const columnsFor = (queue: string): Column<ErrorCount>[] => [
  { title: 'Error', kind: 'prose', cell: (error) => <ErrorCell queue={queue} error={error} /> },
  { title: 'Groups', kind: 'wide', cell: (error) => <Shares queue={queue} error={error} /> },
  { title: 'Jobs', kind: 'number', cell: (error) => <strong>{formatCount(error.count)}</strong> },
  { title: 'Latest', cell: (error) => <RelativeTime time={error.lastAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (error) => <BulkButtons selection={selectionOf(queue, error)} groups={error.groups} />,
  },
];

export function NoFailures(): ReactNode {
  return (
    <Empty title="No failed jobs">
      A job lands here when it has used up its attempts, or fails for good.
    </Empty>
  );
}

/** A queue's failed jobs, by error. */
export function Failures({ queue: { name, counts } }: { queue: Queue }): ReactNode {
  const errors = useErrorCounts(name);
  const title = (
    <>
      <Link href={queueAddress(name)}>{name}</Link>{' '}
      <Badge tone="red">{formatCount(counts.failed)} failed</Badge>
    </>
  );
  return (
    <Card title={title} actions={<BulkButtons selection={{ queue: name, state: 'failed' }} suffix=" all" />}>
      <div className="failures">
        <PagedTable
          list={errors}
          columns={columnsFor(name)}
          keyOf={({ type, code }) => JSON.stringify([type, code])}
          empty={<NoFailures />}
        />
      </div>
      {errors.firstPage?.countsCapped && (
        <footer className="muted">
          These counts cover the newest failures only. Retry and purge reach them all.
        </footer>
      )}
    </Card>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { UnnamedWorkers, WorkerInfo } from '../../client/index.ts';
import { queueAddress } from '../addresses.ts';
import { useWorkers } from '../api/lists.ts';
import { formatCount } from '../format/numbers.ts';
import { JobLinks } from '../jobs/job-link.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Curl } from '../ui/curl.tsx';
import { Empty } from '../ui/loaded.tsx';
import { PagedTable } from '../ui/paged-table.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import type { Column } from '../ui/table.tsx';

/** The row without a `workerId` stands for all the workers that give none. */
type Row = UnnamedWorkers & Partial<WorkerInfo>;

function nameOf({ workerId }: Row): ReactNode {
  if (workerId !== undefined) {
    return (
      <span className="name">
        <Clipped text={workerId} />
      </span>
    );
  }
  return (
    <>
      <em>Workers without a name</em>
      <p className="muted small">
        Send a <code>workerId</code> to see each.
      </p>
    </>
  );
}

const COLUMNS: readonly Column<Row>[] = [
  { title: 'Worker', cell: nameOf },
  {
    title: 'Queues',
    kind: 'prose',
    cell: ({ queues }) => (
      <span className="row">
        {queues.map((queue) => (
          <Link key={queue} href={queueAddress(queue)}>
            {queue}
          </Link>
        ))}
      </span>
    ),
  },
  { title: 'Running', kind: 'number', cell: ({ running }) => formatCount(running) },
  {
    title: 'Capacity',
    kind: 'number',
    cell: ({ capacity = null }) => (capacity === null ? '–' : formatCount(capacity)),
  },
  { title: 'Last claim', cell: ({ lastSeenAt }) => <RelativeTime time={lastSeenAt} /> },
  {
    title: 'Holding',
    kind: 'prose',
    cell: ({ jobIds }) => jobIds.length > 0 && <JobLinks ids={jobIds.slice(0, 4)} />,
  },
];

function NoWorkers({ queue = 'emails' }: { queue: string | undefined }): ReactNode {
  return (
    <Empty title="No worker has claimed lately">
      <p>Anything that speaks HTTP can be a worker. This claims one job:</p>
      <Curl path="/v1/claim" body={{ queues: [queue], workerId: 'my-laptop', waitSeconds: 20 }} />
    </Empty>
  );
}

const PUSHED = <Empty title="This queue needs no worker">The service delivers its jobs to a URL.</Empty>;

/** All workers, or those of one queue. */
export function WorkerTable({ queue, isPushed }: { queue?: string; isPushed?: boolean }): ReactNode {
  const workers = useWorkers(queue);
  const unnamed = workers.firstPage?.unnamed;
  const data: Row[] | undefined = unnamed ? [unnamed, ...(workers.data ?? [])] : workers.data;
  return (
    <PagedTable
      list={{ ...workers, data }}
      columns={COLUMNS}
      keyOf={({ workerId = '' }) => workerId}
      empty={isPushed ? PUSHED : <NoWorkers queue={queue} />}
    />
  );
}

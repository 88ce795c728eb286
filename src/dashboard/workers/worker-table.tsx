import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { WorkerInfo } from '../../client/index.ts';
import { queueAddress } from '../addresses.ts';
import { useWorkers } from '../api/lists.ts';
import { formatCount } from '../format/numbers.ts';
import { JobLinks } from '../jobs/job-link.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Curl } from '../ui/curl.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { type Column, Table } from '../ui/table.tsx';

const COLUMNS: readonly Column<WorkerInfo>[] = [
  {
    title: 'Worker',
    cell: ({ workerId }) => (
      <span className="name">
        <Clipped text={workerId} />
      </span>
    ),
  },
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
    cell: ({ capacity }) => (capacity === null ? '–' : formatCount(capacity)),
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

/** All workers, or those of one queue. */
export function WorkerTable({ queue }: { queue?: string }): ReactNode {
  return (
    <Loaded query={useWorkers()}>
      {(all) => {
        const workers = all.filter((worker) => !queue || worker.queues.includes(queue));
        if (workers.length === 0) return <NoWorkers queue={queue} />;
        return <Table columns={COLUMNS} rows={workers} keyOf={(worker) => worker.workerId} />;
      }}
    </Loaded>
  );
}

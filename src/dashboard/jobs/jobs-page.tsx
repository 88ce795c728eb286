import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { JobFilter } from '../../client/index.ts';
import { jobsAddress, useQueryString } from '../addresses.ts';
import { useIsAdmin } from '../api/key.ts';
import { useJobs, useQueues } from '../api/lists.ts';
import { BulkButtons } from '../bulk/bulk-buttons.tsx';
import { formatCompact } from '../format/numbers.ts';
import { Card } from '../ui/card.tsx';
import { EnqueueCurl } from '../ui/curl.tsx';
import { Empty } from '../ui/loaded.tsx';
import { Page, Tabs } from '../ui/page.tsx';
import { filterFrom } from './filter.ts';
import { FilterBar } from './filter-bar.tsx';
import { JobTable } from './job-table.tsx';
import { STATES, titleOf, totalCounts } from './states.tsx';

function StateTabs({ filter }: { filter: JobFilter }): ReactNode {
  const { queue, state: current, ...narrower } = filter;
  const queues = useQueues().data?.filter(({ name }) => !queue || name === queue);
  // Counts are known for whole queues only.
  const counts = queues && Object.keys(narrower).length === 0 ? totalCounts(queues) : undefined;
  const tabs = [undefined, ...STATES].map((state) => ({
    href: jobsAddress({ ...filter, state }),
    current: state === current,
    label: (
      <>
        {state ? titleOf(state) : 'All'}
        {state && counts && <span className="tally"> {formatCompact(counts[state])}</span>}
      </>
    ),
  }));
  return <Tabs label="State" tabs={tabs} />;
}

function NoJobs({ filter }: { filter: JobFilter }): ReactNode {
  if (Object.keys(filter).some((name) => name !== 'queue')) {
    return (
      <Empty title="No job matches">
        <Link href="/jobs">Clear the filters</Link>
      </Empty>
    );
  }
  return (
    <Empty title="No jobs yet">
      <EnqueueCurl queue={filter.queue} />
    </Empty>
  );
}

function Actions({ filter }: { filter: JobFilter }): ReactNode {
  const { queue, state } = filter;
  if (!useIsAdmin()) return null;
  if (queue && state) return <BulkButtons selection={{ ...filter, queue, state }} suffix=" matching" />;
  return <span className="muted small">Choose a queue and a state to act on many jobs at once.</span>;
}

export function JobsPage(): ReactNode {
  const filter = filterFrom(useQueryString());
  const jobs = useJobs(filter);
  return (
    <Page title="Jobs" actions={<Actions filter={filter} />}>
      <FilterBar filter={filter} />
      <StateTabs filter={filter} />
      <Card>
        <JobTable jobs={jobs} empty={<NoJobs filter={filter} />} />
      </Card>
    </Page>
  );
}

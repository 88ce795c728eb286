import type { ReactNode } from 'react';
import type { Queue } from '../../client/index.ts';
import { Activity } from '../activity/activity.tsx';
import { useQueues } from '../api/lists.ts';
import { StateFigures, totalCounts } from '../jobs/states.tsx';
import { QueueTable } from '../queues/queue-table.tsx';
import { Card } from '../ui/card.tsx';
import { EnqueueCurl } from '../ui/curl.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Attention } from './attention.tsx';

function Overview({ queues }: { queues: Queue[] }): ReactNode {
  if (queues.length === 0) {
    return (
      <Card>
        <Empty title="No queues yet">
          <p>A queue appears with its first job. Try this, and it will show up here:</p>
          <EnqueueCurl />
          <p>
            Or run <code>leasehold demo</code> for lively traffic to look at.
          </p>
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <Card>
        <StateFigures counts={totalCounts(queues)} filter={{}} />
      </Card>
      <Attention queues={queues} />
      <Activity />
      <QueueTable queues={queues} />
    </>
  );
}

export function OverviewPage(): ReactNode {
  return (
    <Page title="Queues" actions={<a href="/docs">API reference</a>}>
      <Loaded query={useQueues()}>{(queues) => <Overview queues={queues} />}</Loaded>
    </Page>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Queue } from '../../client/index.ts';
import { Activity } from '../activity/activity.tsx';
import { queueAddress } from '../addresses.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { isNotFound } from '../api/lookup.ts';
import { Failures } from '../failures/failures.tsx';
import { GroupTable } from '../groups/group-table.tsx';
import { StateFigures } from '../jobs/states.tsx';
import { Attention } from '../overview/attention.tsx';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { Page, Tabs } from '../ui/page.tsx';
import { WorkerTable } from '../workers/worker-table.tsx';
import { EnqueueDialog } from './enqueue-dialog.tsx';
import { QueueSettings } from './queue-settings.tsx';
import { PauseButton, QueueBadges } from './queue-status.tsx';

const TABS = new Map([
  [undefined, 'Overview'],
  ['failures', 'Failures'],
  ['groups', 'Groups'],
  ['settings', 'Settings'],
]);

function TabContent({ queue, tab }: { queue: Queue; tab: string | undefined }): ReactNode {
  if (tab === 'failures') return <Failures queue={queue} />;
  if (tab === 'groups') return <GroupTable queue={queue.name} />;
  if (tab === 'settings') return <QueueSettings queue={queue} />;
  return (
    <>
      <Attention queues={[queue]} />
      <Activity queue={queue.name} />
      <Card title="Workers">
        <WorkerTable queue={queue.name} isPushed={Boolean(queue.push)} />
      </Card>
    </>
  );
}

function QueueActions({ queue }: { queue: Queue }): ReactNode {
  if (!useIsAdmin()) return null;
  return (
    <>
      <DialogButton dialog={<EnqueueDialog queue={queue.name} />}>
        <Plus /> Enqueue a job
      </DialogButton>
      <PauseButton queue={queue} />
    </>
  );
}

export function QueuePage({ name, tab }: { name: string; tab: string | undefined }): ReactNode {
  const query = useQuery({
    queryKey: ['queue', name],
    queryFn: ({ signal }) => api().queues.get(name, { signal }),
    refetchInterval: 2000,
  });
  if (isNotFound(query.error)) {
    return (
      <Page title={name}>
        <Card>
          <Empty title={query.data ? 'This queue has been deleted' : 'There is no such queue'}>
            <Link href="/">See the queues that there are</Link>
          </Empty>
        </Card>
      </Page>
    );
  }
  const tabs = Array.from(TABS, ([path, label]) => ({
    href: queueAddress(name, path),
    current: path === tab,
    label,
  }));
  return (
    <Page
      title={name}
      badges={query.data && <QueueBadges queue={query.data} />}
      actions={query.data && <QueueActions queue={query.data} />}
    >
      <Loaded query={query}>
        {(queue) => (
          <>
            <Card>
              <StateFigures counts={queue.counts} filter={{ queue: name }} />
            </Card>
            <Tabs label="This queue" tabs={tabs} />
            <TabContent queue={queue} tab={tab} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

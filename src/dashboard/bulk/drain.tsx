import type { ReactNode } from 'react';
import { useQueues } from '../api/lists.ts';
import { StateFigures } from '../jobs/states.tsx';
import { BlockedGroups, Standstill } from '../overview/findings.tsx';
import { Card } from '../ui/card.tsx';
import type { Selection } from './steps.ts';

/** The queue's live counts, and whatever would keep the retried jobs from running. */
export function Drain({ selection }: { selection: Selection }): ReactNode {
  const queue = useQueues().data?.find(({ name }) => name === selection.queue);
  if (!queue) return null;
  return (
    <Card title={`Now in ${queue.name}`}>
      <StateFigures
        counts={queue.counts}
        filter={{ queue: queue.name }}
        states={['ready', 'running', 'completed', 'failed']}
      />
      <ul className="divided">
        <Standstill queue={queue} />
        {queue.blockedGroups > 0 && <BlockedGroups queue={queue} only={selection.group} />}
      </ul>
    </Card>
  );
}

import type { ReactNode } from 'react';
import type { Queue } from '../../client/index.ts';
import { isAgeing } from '../queues/queue-status.tsx';
import { Card } from '../ui/card.tsx';
import { BlockedGroups, Failing, Standstill } from './findings.tsx';

const WORST = 2;

/** The queues that are worst by some measure. The table of queues has the rest. */
function worst(queues: readonly Queue[], measure: (queue: Queue) => number): Queue[] {
  return queues
    .filter((queue) => measure(queue) > 0)
    .sort((a, b) => measure(b) - measure(a))
    .slice(0, WORST);
}

export function Attention({ queues }: { queues: readonly Queue[] }): ReactNode {
  const failing = worst(queues, (queue) => queue.counts.failed);
  const blocked = worst(queues, (queue) => queue.blockedGroups);
  const ageing = worst(queues, (queue) => (isAgeing(queue) ? (queue.oldestReadySeconds ?? 0) : 0));
  if (failing.length + blocked.length + ageing.length === 0) return null;
  return (
    <Card title="Needs attention">
      <ul className="divided">
        {failing.map((queue) => (
          <Failing key={queue.name} queue={queue} />
        ))}
        {blocked.map((queue) => (
          <BlockedGroups key={queue.name} queue={queue} />
        ))}
        {ageing.map((queue) => (
          <Standstill key={queue.name} queue={queue} />
        ))}
      </ul>
    </Card>
  );
}

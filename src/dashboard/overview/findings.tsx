import { Clock, type LucideIcon, TriangleAlert, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Queue, WorkerInfo } from '../../client/index.ts';
import { groupsAddress, jobsAddress, queueAddress } from '../addresses.ts';
import { useErrorCounts, useGroups, useWorkers } from '../api/lists.ts';
import { formatCount, plural } from '../format/numbers.ts';
import { formatDuration } from '../format/time.ts';
import { UnblockButton } from '../groups/group-actions.tsx';
import { GroupStatusDetail, statusOf } from '../groups/group-status.tsx';
import { isAgeing } from '../queues/queue-status.tsx';
import type { Tone } from '../ui/badge.tsx';
import { Clipped } from '../ui/clipped.tsx';

interface FindingProps {
  icon: LucideIcon;
  tone: Tone;
  headline: ReactNode;
  action: ReactNode;
  children: ReactNode;
}

function Finding({ icon: Icon, tone, headline, action, children }: FindingProps): ReactNode {
  return (
    <li className="finding" data-tone={tone}>
      <Icon />
      <p>
        <strong>{headline}</strong> <span className="muted">{children}</span>
      </p>
      <div className="row">{action}</div>
    </li>
  );
}

const linkTo = (href: string, label: string): ReactNode => (
  <Link className="button" href={href}>
    {label}
  </Link>
);

/** Names the most frequent error, and the group that has most of it. */
export function Failing({ queue: { name, counts } }: { queue: Queue }): ReactNode {
  const error = useErrorCounts(name).data?.[0];
  const group = error?.groups[0];
  return (
    <Finding
      icon={TriangleAlert}
      tone="red"
      headline={`${plural(counts.failed, 'job')} failed in ${name}.`}
      action={linkTo(queueAddress(name, 'failures'), 'Review failures')}
    >
      {error && (
        <>
          {formatCount(error.count)} with{' '}
          <Clipped text={error.code ?? error.message ?? 'no error of their own'} />
          {error.type && (
            <>
              {' '}
              in <Clipped text={error.type} />
            </>
          )}
          {group && (
            <>
              , {group.count === error.count ? 'all' : formatCount(group.count)} of them from{' '}
              <Clipped text={group.name} />
            </>
          )}
          .
        </>
      )}
    </Finding>
  );
}

/** The first blocked group by name, or the one that is asked for. */
export function BlockedGroups({ queue, only }: { queue: Queue; only?: string | undefined }): ReactNode {
  const group = useGroups(queue.name, true).data?.find(({ name }) => !only || name === only);
  if (!group) return null;
  const others = only ? 0 : queue.blockedGroups - 1;
  const headline = (
    <>
      <Clipped text={group.name} /> is {statusOf(group).label.toLowerCase()} in {queue.name}.
    </>
  );
  const all = linkTo(
    groupsAddress({ queue: queue.name, blocked: true }),
    `All ${formatCount(others + 1)} blocked groups`,
  );
  return (
    <Finding
      icon={Users}
      tone="amber"
      headline={headline}
      action={others > 0 ? all : <UnblockButton group={group} />}
    >
      <GroupStatusDetail group={group} />
    </Finding>
  );
}

function obstacleOf(queue: Queue, workers: WorkerInfo[] | undefined): string | undefined {
  if (queue.paused) return 'The queue is paused.';
  const unattended = workers?.every((worker) => !worker.queues.includes(queue.name));
  return unattended && queue.counts.running === 0 ? 'No worker is claiming from it.' : undefined;
}

/** Ready jobs that have waited long, or that nothing is going to run. */
export function Standstill({ queue }: { queue: Queue }): ReactNode {
  const { name, counts, oldestReadySeconds } = queue;
  const obstacle = obstacleOf(queue, useWorkers().data);
  if (counts.ready === 0 || !(obstacle || isAgeing(queue))) return null;
  return (
    <Finding
      icon={Clock}
      tone="amber"
      headline={`The oldest ready job in ${name} has waited ${formatDuration(oldestReadySeconds ?? 0)}.`}
      action={linkTo(jobsAddress({ queue: name, state: 'ready' }), 'See ready jobs')}
    >
      {formatCount(counts.ready)} ready, {formatCount(counts.running)} running.{' '}
      {obstacle ?? (queue.blockedGroups > 0 && 'It may belong to a blocked group.')}
    </Finding>
  );
}

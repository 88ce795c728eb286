import { Clock, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Queue } from '../../client/index.ts';
import { groupsAddress, jobsAddress } from '../addresses.ts';
import { useGroups, useWorkers } from '../api/lists.ts';
import { formatCount } from '../format/numbers.ts';
import { formatDuration } from '../format/time.ts';
import { UnblockButton } from '../groups/group-actions.tsx';
import { GroupStatusDetail, statusOf } from '../groups/group-status.tsx';
import { claimableText, isAgeing, isAtLimit, isStopped } from '../queues/queue-status.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Finding, linkTo } from './finding.tsx';

/** Twice the longest that a claim may wait for a job. */
const SILENT_SECONDS = 120;

/** The first blocked group by name, or the one that is asked for. */
export function BlockedGroups({ queue, only }: { queue: Queue; only?: string | undefined }): ReactNode {
  const group = useGroups(queue.name, 'blocked').data?.find(({ name }) => !only || name === only);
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

/** `lastClaimSeconds` is null if no worker is known, with or without a name, and undefined until that is read. */
function obstacleOf(queue: Queue, lastClaimSeconds: number | null | undefined): string | undefined {
  if (isStopped(queue)) return queue.paused ? 'The queue is paused.' : 'The queue is held.';
  if (queue.claimable === 0 || queue.counts.running > 0) return undefined;
  if (queue.push) return 'It is pushed, but no delivery is under way. A ready job’s page says why.';
  if (lastClaimSeconds === null) return 'No worker is claiming from it.';
  if (lastClaimSeconds === undefined || lastClaimSeconds < SILENT_SECONDS) return undefined;
  return `No worker has claimed from it for ${formatDuration(lastClaimSeconds)}.`;
}

/** Jobs that a worker could have and that have waited long, or ready jobs that nothing is going to run. */
export function Standstill({ queue }: { queue: Queue }): ReactNode {
  const { name, counts } = queue;
  const obstacle = obstacleOf(queue, useWorkers(name).firstPage?.lastClaimSeconds);
  if (counts.ready === 0 || !(obstacle || isAgeing(queue))) return null;
  const claimable = claimableText(queue);
  const waited = formatDuration((claimable ? queue.oldestClaimableSeconds : queue.oldestReadySeconds) ?? 0);
  return (
    <Finding
      icon={Clock}
      tone="amber"
      headline={`The oldest ${claimable ? 'claimable' : 'ready'} job in ${name} has waited ${queue.claimableCapped ? 'at least ' : ''}${waited}.`}
      action={linkTo(jobsAddress({ queue: name, state: 'ready' }), 'See ready jobs')}
    >
      {formatCount(counts.ready)} ready{claimable && ` (${claimable.toLowerCase()})`},{' '}
      {formatCount(counts.running)} running.{' '}
      {obstacle ?? (isAtLimit(queue) && 'The queue is at its concurrency limit.')}
    </Finding>
  );
}

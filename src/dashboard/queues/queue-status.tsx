import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Queue } from '../../client/index.ts';
import { DEFAULTS } from '../../contract/defaults.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { liveQueue } from '../api/lookup.ts';
import { formatFloor, plural } from '../format/numbers.ts';
import { formatTime, isAhead } from '../format/time.ts';
import { unfinishedIn } from '../jobs/states.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { Badge } from '../ui/badge.tsx';

const AGEING_SECONDS = 60;

export const isAgeing = (queue: Queue): boolean => (queue.oldestClaimableSeconds ?? 0) >= AGEING_SECONDS;

export const isStopped = ({ paused, heldUntil }: Queue): boolean => paused || isAhead(heldUntil);

export const isLeftStopped = (queue: Queue): boolean =>
  isStopped(queue) && (queue.oldestReadySeconds ?? 0) >= AGEING_SECONDS;

export function isAtLimit({ counts, concurrency, push }: Queue): boolean {
  const deliveries = push ? (push.concurrency ?? DEFAULTS.push.concurrency) : Infinity;
  return counts.running >= Math.min(concurrency ?? Infinity, deliveries);
}

/** Undefined if every ready job is claimable, or if the queue's own pause or hold explains why none is. */
export function claimableText(queue: Queue): string | undefined {
  const { counts, claimable = counts.ready, claimableCapped } = queue;
  if (claimable === counts.ready || isStopped(queue)) return undefined;
  if (claimableCapped && claimable === 0) return 'None found claimable';
  return `${formatFloor(claimable, claimableCapped)} claimable`;
}

export function QueueBadges({ queue }: { queue: Queue }): ReactNode {
  const { paused, heldUntil, maxUnfinished, blockedGroups, push } = queue;
  const claimable = claimableText(queue);
  return (
    <>
      {push && <Badge tone="grey">Push</Badge>}
      {paused && <Badge tone="amber">Paused</Badge>}
      {isAhead(heldUntil) && <Badge tone="amber">Held</Badge>}
      {isAtLimit(queue) && <Badge tone="grey">At its limit</Badge>}
      {unfinishedIn(queue) >= (maxUnfinished ?? Infinity) && <Badge tone="red">Full</Badge>}
      {blockedGroups > 0 && <Badge tone="amber">{plural(blockedGroups, 'group')} blocked</Badge>}
      {claimable && <Badge tone="blue">{claimable}</Badge>}
    </>
  );
}

function outcomeOf({ name, paused, heldUntil }: Queue): string {
  if (paused) return `${name} is paused. It still accepts jobs.`;
  if (heldUntil && isAhead(heldUntil))
    return `${name} is no longer paused, but a worker holds it until ${formatTime(heldUntil)}.`;
  return `${name} hands out jobs again.`;
}

export function PauseButton({ queue, className }: { queue: Queue; className?: string }): ReactNode {
  const { name, paused } = queue;
  if (!useIsAdmin()) return null;
  return (
    <ActionButton
      className={className}
      action={() => liveQueue(name).then(() => api().queues.patch(name, { paused: !paused }))}
      done={outcomeOf}
    >
      {paused ? <Play /> : <Pause />} {paused ? 'Resume' : 'Pause'}
    </ActionButton>
  );
}

import { type Job, type JobReason, LIMITS } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';

const jobObstacles = sqlFunction('job_obstacles', 'why_not_running').as<Obstacles>();

/** An idle worker claims again after its longest wait at the latest, and the register lags a little. */
const WORKER_SECONDS = LIMITS.waitSeconds + 35;

const QUEUE_GATES = {
  paused: 'The queue is paused.',
  held: 'A worker has put the queue on hold.',
  concurrency: 'The queue is at its concurrency limit.',
  rate_limit: 'The queue is at its rate limit.',
};

const GROUP_GATES = {
  paused: 'Its group is paused.',
  held: 'A worker has put its group on hold.',
  suspended: 'Its group is suspended after repeated failures, until it is reset or gets a new version.',
  backoff: 'Its group is backing off.',
  probing: 'Its group has been failing, and runs one job at a time until one succeeds.',
  concurrency: 'Its group is at its concurrency limit.',
  rate_limit: 'Its group is at its rate limit.',
  ordered: 'Its group runs in order, and an earlier job has not finished.',
};

const LIMIT_GATES = {
  limit_concurrency: 'has as many jobs running as it allows',
  limit_rate_limit: 'has started as many jobs as its rate allows',
  limit_turn: 'has room, which is kept for a queue whose turn it is',
};

type LimitCode = keyof typeof LIMIT_GATES;

interface Obstacles {
  waitingOn: string | null;
  relatives: string[] | null;
  queueReason: keyof typeof QUEUE_GATES | 'push_concurrency' | LimitCode | null;
  queueLimitName: string | null;
  queueUntil: string | null;
  groupReason: keyof typeof GROUP_GATES | LimitCode | null;
  groupLimitName: string | null;
  groupUntil: string | null;
  behindInLine: boolean | null;
  workers: number | null;
  largestCost: number | null;
  isPushed: boolean | null;
  waitName: string | null;
  waitSince: string | null;
  waitUntil: string | null;
  waitSignals: string[] | null;
}

/** For a job that is scheduled, waiting or ready. Null if it has finished meanwhile. */
export async function whyNotRunning(engine: Engine, caller: Caller, job: Job): Promise<JobReason | null> {
  if (job.state === 'scheduled') return whyScheduled(job);
  await engine.workers.flush();
  const [found] = await jobObstacles(engine.db, {
    job: job.id,
    reach: caller.reach,
    workerSeconds: WORKER_SECONDS,
  });
  if (!found) return null;
  if (found.waitingOn === 'step') return whySuspended(found);
  return found.waitingOn ? whyWaiting(found) : (closedGate(found) ?? whyUnclaimed(job, found));
}

function whyScheduled({ attempt, errors, runAt }: Job): JobReason {
  return attempt > 0 && errors.at(-1)?.attempt === attempt
    ? { code: 'retrying', detail: `Attempt ${attempt} failed, and the next is not yet due.`, until: runAt }
    : { code: 'scheduled', detail: 'Its time has not come.', until: runAt };
}

function whyWaiting({ waitingOn, relatives }: Obstacles): JobReason {
  const code = waitingOn === 'dependencies' ? 'dependencies' : 'children';
  return { code, detail: `It waits for its ${code} to finish.`, waitingOn: relatives ?? [] };
}

/** Null if the wait has ended meanwhile. */
function whySuspended({
  waitName,
  waitSince,
  waitUntil,
  waitSignals,
  relatives,
}: Obstacles): JobReason | null {
  if (waitName === null) return null;
  const ends = [
    waitSignals && 'a signal comes',
    relatives && 'its children finish',
    waitUntil && 'its time is up',
  ];
  return {
    code: 'suspended',
    detail: `It is suspended until ${ends.filter(Boolean).join(' or ')}.`,
    step: waitName,
    since: waitSince ?? undefined,
    until: waitUntil ?? undefined,
    signals: waitSignals ?? undefined,
    waitingOn: relatives ?? undefined,
  };
}

/** A busy queue is often at its limit, which says less than that the job's own group is stopped. */
function closedGate(found: Obstacles): JobReason | null {
  const { queueReason, queueUntil, groupUntil } = found;
  const groupReason = found.groupReason ?? (found.behindInLine ? 'ordered' : null);
  if (groupReason && queueReason !== 'paused' && queueReason !== 'held') {
    if (isOfLimit(groupReason))
      return whyLimited(groupReason, found.groupLimitName, groupUntil, 'For its group, the');
    return { code: `group_${groupReason}`, detail: GROUP_GATES[groupReason], until: groupUntil ?? undefined };
  }
  if (!queueReason) return null;
  if (queueReason === 'push_concurrency') {
    return {
      code: 'queue_concurrency',
      detail: 'The queue has as many deliveries under way as `push.concurrency` allows.',
    };
  }
  if (isOfLimit(queueReason)) return whyLimited(queueReason, found.queueLimitName, queueUntil, 'The');
  return { code: `queue_${queueReason}`, detail: QUEUE_GATES[queueReason], until: queueUntil ?? undefined };
}

function isOfLimit(reason: string): reason is LimitCode {
  return reason in LIMIT_GATES;
}

/** Null if the limit has made room meanwhile. */
function whyLimited(
  code: LimitCode,
  limit: string | null,
  until: string | null,
  opening: string,
): JobReason | null {
  if (limit === null) return null;
  const detail = `${opening} shared limit "${limit}" ${LIMIT_GATES[code]}.`;
  return { code, detail, limit, until: until ?? undefined };
}

const AWAITS_DELIVERY = 'Nothing holds it back: it waits for its turn to be delivered.';
const NOT_PUSHED_LATELY =
  'It waits to be delivered, and no instance has pushed from this queue lately. If that lasts, the health checks say why.';

function whyUnclaimed({ cost }: Job, { workers, largestCost, isPushed }: Obstacles): JobReason {
  if (isPushed) return { code: 'in_line', detail: workers === 0 ? NOT_PUSHED_LATELY : AWAITS_DELIVERY };
  if (workers === 0) return { code: 'no_worker', detail: 'No worker has claimed from this queue lately.' };
  if (largestCost !== null && cost > largestCost) {
    return { code: 'too_costly', detail: `It costs ${cost}, and no worker takes more than ${largestCost}.` };
  }
  return { code: 'in_line', detail: 'Nothing holds it back: it waits for its turn and a free worker.' };
}

import type { ClaimedJob } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import { ACCOUNT, arnOf, type SqsCall } from '../call.ts';
import type { SqsQueue } from '../queue-book.ts';
import { DEDUPLICATION_ID, SENDER_ID, TRACE_HEADER } from './attributes.ts';
import { sequenceNumberOf } from './ids.ts';
import { isCarriable } from './text.ts';

interface History {
  readonly id: string;
  readonly firstStartedAt: string | null;
  readonly movedFrom: string | null;
}

const messageHistories = sqlFunction('message_histories').as<History>();

const FROM_HISTORY = ['All', 'ApproximateFirstReceiveTimestamp', 'DeadLetterQueueSourceArn'];

/** For each job, those of the `wanted` attributes that it has. */
export async function systemAttributes(
  call: SqsCall,
  queue: SqsQueue,
  jobs: readonly ClaimedJob[],
  wanted: readonly string[],
): Promise<(Record<string, string> | undefined)[]> {
  if (wanted.length === 0) return [];
  // A lease that a timeout has cut short does not tell when it began.
  const ids = jobs.filter((job) => job.attempt > 1 || job.timeoutAt !== null).map((job) => job.id);
  const needsHistory = ids.length > 0 && wanted.some((name) => FROM_HISTORY.includes(name));
  const db = withShare(call.engine.db, 'claims', [queue.name]);
  const histories = needsHistory ? await messageHistories(db, { ids }) : [];
  const wantsAll = wanted.includes('All');

  return jobs.map((job) => {
    const history = histories.find(({ id }) => id === job.id);
    const given = Object.entries(allOf(call, queue, job, history)).filter(
      (entry): entry is [string, string] =>
        (wantsAll || wanted.includes(entry[0])) && isCarriable(entry[1] ?? ''),
    );
    return given.length > 0 ? Object.fromEntries(given) : undefined;
  });
}

function allOf(
  call: SqsCall,
  { isFifo }: SqsQueue,
  job: ClaimedJob,
  history?: History,
): Record<string, string | null | undefined> {
  const firstStart = history?.firstStartedAt
    ? Date.parse(history.firstStartedAt)
    : Date.parse(job.leaseExpiresAt) - Math.round(1000 * job.leaseSeconds);
  return {
    SenderId: job.metadata?.[SENDER_ID] ?? ACCOUNT,
    SentTimestamp: String(Date.parse(job.createdAt as string)),
    ApproximateReceiveCount: String(job.attempt),
    ApproximateFirstReceiveTimestamp: String(firstStart),
    MessageGroupId: job.group,
    MessageDeduplicationId: job.metadata?.[DEDUPLICATION_ID],
    SequenceNumber: isFifo ? sequenceNumberOf(job.id) : undefined,
    AWSTraceHeader: job.metadata?.[TRACE_HEADER],
    DeadLetterQueueSourceArn: history?.movedFrom && arnOf(call, history.movedFrom),
  };
}

// Counts how often a run took the quick paths, each of which has a slower one that would hide its absence.
import { sqlOnce } from '../support/server.ts';
import { groupBy, hasExpired } from './checks/ledger.ts';
import { sqsLedgerOf } from './checks/sqs-ledger.ts';
import { SLOTS } from './load/shipped.ts';

/** Notes what the two statements commit. Unlike an instance's metrics, these rows outlive every fault. */
export const watchStatements = (url) =>
  sqlOnce(
    url,
    `create table public.trips (xid xid8, statement text, queue text, state text);
    create function public.note_trip() returns trigger language plpgsql as $$ begin
      insert into public.trips
      select pg_current_xact_id(), statement, new.queue, new.to_state
      from unnest(array['enqueue_and_lease', 'complete_and_lease']) as statement where strpos(current_query(), statement) > 0;
      return new;
    end $$;
    create trigger note_trip before insert on leasehold.count_changes
    for each row when (new.jobs > 0 and new.to_state in ('running', 'completed')) execute function public.note_trip()`,
  );

/** `[path, count]` for the statements that leased jobs, in each of the queues whose limits they could break. */
export async function pathsInDatabase(url, queues) {
  const rows = await sqlOnce(
    url,
    `select statement, queue from public.trips group by xid, statement, queue
    having bool_or(state = 'running') and (statement = 'enqueue_and_lease' or bool_or(state = 'completed'))`,
  );
  const count = (statement, queue) =>
    rows.filter((row) => row.statement === statement && row.queue === queue).length;
  const awaited = queues.filter((queue) => queue.awaited).map(({ name }) => name);
  const busy = queues
    .map(({ name }) => name)
    .filter((name) => ['limited', 'rated', 'ordered'].includes(name));
  return [
    ...awaited.map((name) => [`hand-overs in ${name}`, count('enqueue_and_lease', name)]),
    ...busy.map((name) => [
      `statements that completed and leased in ${name}`,
      count('complete_and_lease', name),
    ]),
  ];
}

const counted = (paths) => Object.entries(paths).map(([path, taken]) => [path, taken.length]);

/** `[path, count]` for one queue's calls and final records. */
export function pathsInCalls(kind, calls, jobs) {
  const answered = calls.filter(({ status }) => status === 200);
  const repeatsBy = (keyOf) =>
    [...groupBy(calls.filter(keyOf), keyOf).values()].flatMap((tries) =>
      tries.slice(1).filter(({ status }) => status === 200),
    );
  const repeats = repeatsBy(({ requestKey }) => requestKey);
  const to = (ending, among) => among.filter(({ path }) => path.endsWith(ending));
  const endedBy = (cause) =>
    jobs.flatMap(({ steps = [] }) => steps).filter(({ result }) => result.kind === cause);
  const paths = {
    'single enqueues repeated with the header': to('/jobs', repeats),
    'bulk calls repeated with the header': to('/bulk', repeats),
    'batches repeated with the header': to('/batch', repeats),
    'batches with a refused job': to('/batch', answered).filter(({ answer }) =>
      answer.results.some(({ ok }) => !ok),
    ),
    'claims repeated with completions': repeatsBy(({ body }) => body?.complete?.length > 0 && body.claimId),
    ...(kind === 'shipped' && {
      'requests that merged enqueues': to('/batch', answered).filter(({ body }) => body.jobs.length > 1),
      'claims ahead of free slots': to('/claim', answered).filter(({ answer }) => answer.jobs.length > SLOTS),
    }),
    ...(kind === 'durable' && {
      'steps written again': to('/steps', answered).filter(
        ({ body, answer }) => body.steps && body.steps[0].result !== answer.steps[0].result,
      ),
      'signals repeated': to('/signal', answered).filter(({ answer }) => answer.duplicate),
      'waits ended by a signal': endedBy('signal'),
      'waits ended by their time': endedBy('time'),
      'waits ended by children': endedBy('jobs'),
    }),
    ...(kind === 'expiring' && {
      'jobs that expired unstarted': jobs.filter((job) => hasExpired(job) && !job.startedAt),
      'jobs that expired after a start': jobs.filter((job) => hasExpired(job) && job.startedAt),
    }),
    ...(kind === 'pushed' && {
      'deliveries answered 429': to('push', calls).filter(({ status }) => status === 429),
      'deliveries answered 410': to('push', calls).filter(({ status }) => status === 410),
      'deliveries answered 500': to('push', calls).filter(({ status }) => status === 500),
      'deliveries that hung or were dropped': to('push', calls).filter(({ error }) => error),
    }),
  };
  return counted(paths);
}

/** The same for an SQS queue's history. */
export function pathsInSqs(history) {
  const { sqs, sends, receipts, jobs } = sqsLedgerOf(history);
  const beyondFirst = (items, keyOf) => [...groupBy(items, keyOf).values()].flatMap((same) => same.slice(1));
  const isLate = ({ deletes, heldUntil }) => deletes.some(({ sent }) => sent > heldUntil);
  return counted({
    'late deletes': receipts.filter(isLate),
    'visibilities extended': receipts.filter(
      ({ call, heldUntil }) => heldUntil > call.sent + sqs.visibilitySeconds * 1000,
    ),
    'messages received from the dead-letter queue': receipts.filter(({ isDead }) => isDead),
    ...(sqs.fifo && {
      'FIFO messages sent again': beyondFirst(sends, ({ key }) => key),
      'FIFO messages received behind another of their group': [
        ...groupBy(receipts, ({ call }) => call).values(),
      ].flatMap((together) => beyondFirst(together, ({ id }) => jobs.get(id)?.group)),
    }),
  });
}

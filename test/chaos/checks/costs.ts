import { keyOf } from '../load/verbatim.ts';
import { clock, groupBy, NEVER } from './ledger.ts';

/** Beyond `maxPassOverSeconds`. A worker drains in five claims, and the first that is chosen may not be the last. */
const SECONDS_TO_MAKE_ROOM = 12;

const claimsByCapacity = (calls) => calls.filter(({ body, status }) => body?.capacity && status === 200);

/** Costs are as they were sent, whatever the answer says. */
export function* claimsFit({ calls, sends }) {
  for (const { client, body, answer, answered } of claimsByCapacity(calls)) {
    const costs = answer.jobs.map(({ payload }) => sends.get(keyOf(payload))?.spec.cost ?? 1);
    const room =
      body.inUse === 0 && costs.length === 1 ? body.maxCost : Math.max(0, body.capacity - body.inUse);
    if (costs.reduce((sum, cost) => sum + cost, 0) <= room) continue;
    yield `${client} had room for ${room}, and was given costs of [${costs}] at ${clock(answered)}`;
  }
}

/**
 * A job is being passed over once a later one of its queue has started. From then on, only those seconds count in
 * which every worker asked and was answered, and other jobs were handed out. So an outage adds none. The queue has
 * one producer, and one costly job at a time.
 */
export function* costlyJobStarts({ calls, sends, jobs, leases, settings }) {
  const claims = claimsByCapacity(calls);
  if (claims.length === 0) return;
  const workers = (some) => new Set(some.map(({ client }) => client)).size;
  const everyone = workers(claims);
  const busySeconds = [...groupBy(claims, ({ sent }) => Math.floor(sent / 1000))]
    .filter(([, some]) => workers(some) === everyone && some.some(({ answer }) => answer.jobs.length > 0))
    .map(([second]) => second * 1000);
  const starts = leases.map(({ payload, heldFrom }) => ({ heldFrom, send: sends.get(keyOf(payload)) }));

  for (const { spec, id, by } of sends.values()) {
    const job = jobs.get(id);
    if (!job || !(spec.cost >= claims[0].body.capacity)) continue;
    const first = job.leases.find(({ attempt }) => attempt === 1);
    // The answer with its first lease was lost, so when that began is not known.
    if (!first && job.attempt > 0) continue;
    const passedOver = starts.find(({ send }) => send?.spec.queue === spec.queue && send.from > by)?.heldFrom;
    const started = first?.startedAt ?? NEVER;
    const seconds = busySeconds.filter((from) => from > passedOver && from + 1000 < started).length;
    if (seconds <= settings.maxPassOverSeconds + SECONDS_TO_MAKE_ROOM) continue;
    yield `job ${id}, of cost ${spec.cost}, was passed over in ${seconds} seconds from ${clock(passedOver)} to ${clock(started)}`;
  }
}

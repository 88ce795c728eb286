import { setTimeout as pause } from 'node:timers/promises';
import type { ClaimedJob, ClaimRequest, ClaimResponse } from '../../contract/index.ts';
import { Problem } from '../../contract/problem.ts';
import { type Caller, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { complete } from '../leases/complete.ts';
import { returnJobs } from '../leases/release.ts';
import type { Presence } from '../presence.ts';
import { foreignQueue } from '../refusals.ts';
import { type Ask, newAsk, wantsMore } from './ask.ts';
import type { QueueDispatcher } from './queue-dispatcher.ts';

/** The pauses of a claim that does not wait, when the only jobs were locked by someone who may not take them. */
const CONTENTION_PAUSES_MS = [2, 8, 32];

export async function claim(
  engine: Engine,
  caller: Caller,
  request: ClaimRequest,
  presence: Presence,
): Promise<ClaimResponse> {
  check(caller, request);
  engine.workers.note(request);
  const { news } = engine.dispatcher;
  const ask = newAsk(caller, request, presence, news.mark());
  if (request.complete === undefined)
    return { jobs: await jobsFor(engine, ask, await leasesHeld(engine, ask)) };

  // What the claim has to read first, it reads while the completions commit.
  if (ask.want > 0) news.catchUp().catch(() => {});
  const [completed, held] = await Promise.all([
    complete(engine, caller, request.complete, 'complete'),
    leasesHeld(engine, ask),
  ]);
  ask.markOfSlots = news.mark();
  if (request.complete.some((item) => item.children !== undefined)) ask.mark = ask.markOfSlots;
  const stillHeld = held.filter(({ id }) => !completed.some((result) => result.id === id && result.ok));
  return { jobs: await jobsFor(engine, ask, stillHeld), completed };
}

function check(caller: Caller, request: ClaimRequest): void {
  const foreign = request.queues.find((queue) => !reaches(caller, queue));
  if (foreign !== undefined) throw foreignQueue('queues', foreign);
  if (request.maxJobs === 0 && request.complete === undefined) {
    throw new Problem('invalid_request', 'maxJobs may be 0 only together with complete. Ask for at least 1.');
  }
  if (request.inUse && request.capacity === undefined) {
    throw new Problem('invalid_request', 'inUse means nothing without capacity. Give both, or neither.');
  }
}

/** The live leases of an earlier claim with the same `claimId`. */
async function leasesHeld({ batches }: Engine, { claimKey, want }: Ask): Promise<ClaimedJob[]> {
  return claimKey === null || want === 0 ? [] : batches.repeat.submit(claimKey);
}

async function jobsFor(engine: Engine, ask: Ask, held: ClaimedJob[]): Promise<ClaimedJob[]> {
  if (held.length > 0 || ask.want === 0) return held;
  try {
    await gather(engine, ask);
  } catch (error) {
    // Jobs from an earlier queue are leased, whatever happened after.
    if (ask.jobs.length === 0) throw error;
  }
  if (!ask.presence.gone || ask.jobs.length === 0) return ask.jobs;
  await returnJobs(engine, ask.jobs);
  return [];
}

async function gather({ dispatcher }: Engine, ask: Ask): Promise<void> {
  const { queues, waitSeconds = 0, complete: completions } = ask.request;
  const deadline = completions ? 0 : performance.now() + waitSeconds * 1000;
  const tried = new Map<QueueDispatcher, number>();
  let pauses = 0;
  try {
    for (;;) {
      ask.contended = false;
      ask.draining = false;
      for (const name of queues) {
        const queue = dispatcher.queue(name);
        tried.set(queue, wantsMore(ask) ? await queue.take(ask) : Number.POSITIVE_INFINITY);
      }
      if (ask.jobs.length > 0 || ask.presence.gone || dispatcher.stopped) return;

      if (performance.now() < deadline) {
        if (!(await dispatcher.wait(ask, tried, deadline))) return;
      } else if (ask.contended && pauses < CONTENTION_PAUSES_MS.length) {
        await pause(CONTENTION_PAUSES_MS[pauses++]);
      } else return;
    }
  } finally {
    // It may have been woken for a job that it did not take.
    if (waitSeconds > 0) for (const queue of tried.keys()) queue.offer();
  }
}

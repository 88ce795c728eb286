import { setTimeout as pause } from 'node:timers/promises';
import { verbatim } from './verbatim.ts';

export const CAPACITY = 10;
export const MAX_COST = 14;
const POLL_MS = 200;

/**
 * Two workers that claim by capacity, and whose jobs end at different times. One prefers a rival queue that always
 * has work. They are not killed, since the wait of a costly job is bounded only while its workers keep asking.
 */
export function startCostWorkers(queue, { connect, random, ended }) {
  const [own, rival] = queue.names;

  async function work(workerId, queues) {
    const client = connect({ name: workerId });
    let inHand = [];
    for (let claims = 1; !ended(); await pause(POLL_MS)) {
      // Jobs never all end together, so only a worker that is left to drain becomes idle.
      const done = inHand.filter((job) => --job.polls <= 0).slice(0, Math.max(1, inHand.length - 1));
      inHand = inHand.filter((job) => !done.includes(job));
      const { answer } = await client.insist(queue.name, '/v1/claim', {
        queues,
        workerId,
        claimId: `${workerId}-${claims++}`,
        maxJobs: 2 * CAPACITY,
        capacity: CAPACITY,
        maxCost: MAX_COST,
        inUse: inHand.reduce((sum, { cost }) => sum + cost, 0),
        leaseSeconds: 4,
        complete: done.map(({ id, leaseToken }) => ({
          id,
          leaseToken,
          result: verbatim(leaseToken, 'none', random),
        })),
      });
      inHand.push(...(answer?.jobs ?? []).map((job) => ({ ...job, polls: random.between(2, 4) })));
    }
  }

  return Promise.all([work('divided-worker', [rival, own]), work('devoted-worker', [own])]);
}

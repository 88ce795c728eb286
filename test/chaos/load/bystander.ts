import { setTimeout as pause } from 'node:timers/promises';
import { planOf, verbatim } from './verbatim.ts';

const TIMEOUT_MS = 4000;
const EVERY_MS = 500;

/**
 * A modest tenant with a key and a queue of its own, which always calls the same instance. Each round it enqueues
 * a job with a dependant, a delayed job, and one whose first lease it lets run out. A claim is always waiting.
 */
export async function startBystander({ name: queue }, { rig, connect, observer, random, calm, ended }) {
  const grant = { name: queue, scopes: ['produce', 'work'], queues: [queue] };
  const { key } = await observer.ask('POST', '/v1/keys', grant);
  const client = connect({
    name: queue,
    urls: [rig.bystandersInstance.front.url],
    key,
    timeoutMs: TIMEOUT_MS,
  });
  const call = (path, body) => client.insist(queue, path, body);

  async function produce() {
    for (let round = 1; !calm(); round++) {
      const job = (plan, fields = {}) => {
        const idempotencyKey = `${plan}-${round}`;
        return { queue, idempotencyKey, payload: verbatim(idempotencyKey, plan, random), ...fields };
      };
      const jobs = [
        job('first', { ref: 'first' }),
        job('second', { dependsOnRefs: ['first'] }),
        job('late', { delaySeconds: 0.25 }),
        job('abandoned'),
      ];
      await call('/v1/jobs/bulk', { jobs });
      await pause(EVERY_MS);
    }
  }

  async function run({ id, leaseToken, payload, attempt }) {
    if (planOf(payload) === 'abandoned' && attempt === 1) return;
    if (planOf(payload) === 'first') await call(`/v1/jobs/${id}/heartbeat`, { leaseToken });
    await call(`/v1/jobs/${id}/complete`, { leaseToken, result: verbatim(leaseToken, 'none', random) });
  }

  async function work() {
    for (let claims = 1; !ended(); claims++) {
      const body = {
        queues: [queue],
        maxJobs: 100,
        waitSeconds: 0.5,
        workerId: queue,
        claimId: `${queue}-${claims}`,
      };
      const { answer } = await call('/v1/claim', body);
      for (const job of answer?.jobs ?? []) void run(job);
    }
  }

  await Promise.all([produce(), work()]);
}

import { setTimeout as pause } from 'node:timers/promises';
import { choosePlan } from './queues.ts';
import { verbatim } from './verbatim.ts';

const BULK = '/v1/jobs/bulk';
const BULK_PRODUCERS = 6;
const BULK_BACKLOG = 20_000;

/**
 * Enqueues until stopped: into the bulk queues as many jobs as have been allowed, and into the others whatever
 * keeps up their backlog. `unfinished` counts the jobs in some queues.
 */
export function startProducers({ client, queues, random, unfinished }) {
  const tally = { allowed: 0, taken: 0, acknowledged: 0, topUps: 0 };
  let made = 0;
  let stopped = false;

  function newJob(queue, { keyed = true, ...fields } = {}) {
    const key = `job-${++made}`;
    const plan = choosePlan(queue.plans, random);
    return {
      queue: queue.name,
      payload: verbatim(key, plan, random),
      idempotencyKey: keyed ? key : undefined,
      group: queue.groups && `group-${random.between(1, queue.groups)}`,
      delaySeconds: plan === 'late' ? 0.5 : undefined,
      ...fields,
    };
  }

  /** Now and then the call races a copy of itself. */
  async function enqueue(queue, path, body) {
    const copies = Array.from({ length: random.chance(0.1) ? 2 : 1 });
    const [outcome] = await Promise.all(copies.map(() => client.insist(queue.name, path, body)));
    return outcome;
  }

  async function fillBulk(choices) {
    while (!stopped) {
      const length = Math.min(tally.allowed - tally.taken, random.between(100, 500));
      if (length === 0 || unfinished(choices) > BULK_BACKLOG) {
        await pause(50);
        continue;
      }
      tally.taken += length;
      const queue = random.pick(choices);
      const keyed = random.chance(0.5);
      const body = { jobs: Array.from({ length }, () => newJob(queue, { keyed })) };
      // Without keys a call cannot be repeated, so other jobs take the place of these.
      const { status } = await (keyed ? enqueue(queue, BULK, body) : client.once(queue.name, BULK, body));
      if (status === 200) tally.acknowledged += length;
      else {
        tally.taken -= length;
        // A closed client fails at once, and this loop would then starve the clean-up.
        await pause(50);
      }
    }
  }

  /** Diamonds, of which the first hangs on a job of the call before. */
  function diamonds(queue, earlierId) {
    const edges = { top: [], left: ['top'], right: ['top'], bottom: ['left', 'right'] };
    return [0, 1, 2].flatMap((n) =>
      Object.entries(edges).map(([ref, after]) =>
        newJob(queue, {
          ref: ref + n,
          dependsOnRefs: after.map((other) => other + n),
          dependsOn: earlierId && n === 0 && ref === 'top' ? [earlierId] : undefined,
          onDependencyFailure: random.pick(['cancel', 'run']),
        }),
      ),
    );
  }

  /** One call at a time, so that the order of an ordered queue's jobs is known. */
  async function topUp(queue) {
    let earlierId: string | undefined;
    for (; !stopped; await pause(queue.kind === 'single' ? 60 : 250)) {
      if (unfinished([queue]) >= queue.backlog) continue;
      if (queue.kind === 'single') {
        await enqueue(queue, `/v1/queues/${queue.name}/jobs`, newJob(queue, { queue: undefined }));
      } else if (queue.kind === 'flows') {
        const { answer } = await enqueue(queue, BULK, { jobs: diamonds(queue, earlierId) });
        earlierId = answer?.jobs?.at(-1).id;
      } else {
        const jobs = Array.from({ length: 16 }, () => newJob(queue, { priority: random.between(0, 1) }));
        await enqueue(queue, BULK, { jobs });
      }
      tally.topUps++;
    }
  }

  const bulk = queues.filter(({ kind }) => kind === 'bulk');
  const loops = [
    ...Array.from({ length: bulk.length > 0 ? BULK_PRODUCERS : 0 }, () => fillBulk(bulk)),
    ...queues.filter(({ backlog }) => backlog).map(topUp),
  ];
  return {
    tally,
    stop() {
      stopped = true;
      return Promise.all(loops);
    },
  };
}

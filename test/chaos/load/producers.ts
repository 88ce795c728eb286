import { setTimeout as pause } from 'node:timers/promises';
import { choosePlan } from './queues.ts';
import { ROUNDS } from './rounds.ts';
import { changeVersions, dependLate } from './transactions.ts';
import { verbatim } from './verbatim.ts';

const BULK = '/v1/jobs/bulk';
const BATCH = '/v1/jobs/batch';
/** One is refused before it reaches the database, and the other by the database. */
const FLAWS = [{ priority: 'high' }, { dependsOn: ['999999999999'] }];
const BULK_PRODUCERS = 6;
const BULK_BACKLOG = 20_000;
/** What an application does in some queues, beside their producers. */
const SIDELINES = { failing: changeVersions, fleeting: dependLate };

/**
 * Enqueues until stopped: into the bulk queues as many jobs as have been allowed, and into the others whatever
 * keeps up their backlog. `unfinished` counts the jobs in the queues of some names.
 */
export function startProducers(scene) {
  const { client, queues, random, unfinished } = scene;
  const topped = queues.filter(({ backlog }) => backlog);
  const tally = {
    allowed: 0,
    taken: 0,
    acknowledged: 0,
    behind: false,
    topUps: new Map(topped.map((queue) => [queue, 0])),
  };
  const stopping = new AbortController();
  let made = 0;
  let stopped = false;

  function newJob(queue, { keyed = true, plan = choosePlan(queue.plans, random), ...fields } = {}) {
    const key = `job-${++made}`;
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
  async function enqueue(queue, path, body, options = {}) {
    const copies = Array.from({ length: random.chance(0.1) ? 2 : 1 });
    const [outcome] = await Promise.all(copies.map(() => client.insist(queue.name, path, body, options)));
    return outcome;
  }

  /** Gives the answer for each job. */
  const enqueueAll = async (queue, jobs) => (await enqueue(queue, BULK, { jobs })).answer?.jobs ?? [];

  /** Any route that can take these jobs, and its body. A batch of independent jobs may gain one that it must refuse. */
  function routeFor(queue, jobs) {
    if (jobs.length === 1 && random.chance(0.5))
      return [`/v1/queues/${queue.name}/jobs`, { ...jobs[0], queue: undefined }];
    const flawed = newJob(queue, { keyed: false, plan: 'invalid', ...random.pick(FLAWS) });
    return random.pick([
      [BULK, { jobs }],
      [BATCH, { jobs, atomic: true }],
      [BATCH, { jobs }],
      [BATCH, { jobs: jobs.toSpliced(random.between(0, jobs.length), 0, flawed) }],
    ]);
  }

  /** For jobs without keys, so that only the `Idempotency-Key` makes a repeat safe. */
  async function enqueueWithHeader(queue, jobs) {
    const [path, body] = routeFor(queue, jobs);
    const requestKey = `request-${++made}`;
    if (random.chance(0.3))
      await client.once(queue.name, path, body, { requestKey, lose: random.chance(0.5) });
    return enqueue(queue, path, body, { requestKey });
  }

  /** Without any key a call cannot be repeated. */
  function enqueueBulk(queue, length) {
    const keys = random.pick(['jobs', 'request', 'none']);
    const jobs = Array.from({ length }, () => newJob(queue, { keyed: keys === 'jobs' }));
    if (keys === 'request') return enqueueWithHeader(queue, jobs);
    return keys === 'jobs' ? enqueue(queue, BULK, { jobs }) : client.once(queue.name, BULK, { jobs });
  }

  async function fillBulk(choices) {
    while (!stopped) {
      const length = Math.min(tally.allowed - tally.taken, random.between(100, 500));
      if (length === 0 || unfinished(choices.map(({ name }) => name)) > BULK_BACKLOG) {
        await pause(50);
        continue;
      }
      tally.taken += length;
      const { status } = await enqueueBulk(random.pick(choices), length);
      if (status === 200) tally.acknowledged += length;
      else {
        // Other jobs take the place of these.
        tally.taken -= length;
        // A closed client fails at once, and this loop would then starve the clean-up.
        await pause(50);
      }
    }
  }

  /** One round at a time, so that the order of a queue's enqueues is known. */
  async function topUp(queue) {
    const round = ROUNDS[queue.kind](queue, tools);
    for (; !stopped; await pause(queue.everyMs)) {
      if (tally.behind || unfinished(queue.names) >= queue.backlog) continue;
      await round();
      tally.topUps.set(queue, tally.topUps.get(queue) + 1);
    }
  }

  const tools = {
    ...scene,
    newJob,
    enqueue,
    enqueueAll,
    enqueueWithHeader,
    enqueueMany: (queue, length, make) =>
      enqueueAll(
        queue,
        Array.from({ length }).map((_, n) => make(n)),
      ),
    /** A pause that ends when the producers are stopped. */
    linger: (ms) => pause(ms, undefined, { signal: stopping.signal }).catch(() => {}),
    stopped: () => stopped,
  };
  const bulk = queues.filter(({ kind }) => kind === 'bulk');
  const loops = [
    ...Array.from({ length: bulk.length > 0 ? BULK_PRODUCERS : 0 }, () => fillBulk(bulk)),
    ...topped.map(topUp),
    ...queues.map((queue) => SIDELINES[queue.kind]?.(queue, tools)),
  ];
  return {
    tally,
    /** Settles when they have stopped, or one has failed. */
    done: Promise.all(loops),
    stop() {
      stopped = true;
      stopping.abort();
    },
  };
}

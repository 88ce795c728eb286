// For each kind of queue, a function that gives its producer's round of calls. `tools` are from producers.ts.
import { setTimeout as pause } from 'node:timers/promises';
import { CAPACITY, MAX_COST } from './cost-workers.ts';
import { signalling } from './durable.ts';
import { mergedEnqueues } from './shipped.ts';
import { sendMessages } from './sqs-producers.ts';
import { contend } from './transactions.ts';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

const oneJob =
  (queue, { enqueue, newJob }) =>
  () =>
    enqueue(queue, `/v1/queues/${queue.name}/jobs`, newJob(queue, { queue: undefined }));

function batch(queue, { enqueueAll, enqueueWithHeader, newJob, random }) {
  return () => {
    const keyed = random.chance(0.5);
    const jobs = times(16, () => newJob(queue, { keyed, priority: random.between(0, 1) }));
    return keyed ? enqueueAll(queue, jobs) : enqueueWithHeader(queue, jobs);
  };
}

/** A job or two of one group and priority, which is what an enqueue can hand over to a waiting claim. */
function trickle(queue, { enqueueWithHeader, newJob, random }) {
  return () => {
    const lane = { group: `group-${random.between(1, queue.groups)}`, priority: random.between(0, 1) };
    const jobs = times(random.pick([1, 1, 2]), () => newJob(queue, { keyed: false, ...lane }));
    return enqueueWithHeader(queue, jobs);
  };
}

/** The first diamond hangs on a job of the call before. */
function diamonds(queue, { enqueueAll, newJob, random }) {
  const edges = { top: [], left: ['top'], right: ['top'], bottom: ['left', 'right'] };
  let earlierId: string | undefined;
  const diamond = (n) =>
    Object.entries(edges).map(([ref, after]) =>
      newJob(queue, {
        ref: ref + n,
        dependsOnRefs: after.map((other) => other + n),
        dependsOn: earlierId && n === 0 && ref === 'top' ? [earlierId] : undefined,
        onDependencyFailure: random.pick(['cancel', 'run']),
      }),
    );
  return async () => {
    earlierId = (await enqueueAll(queue, times(3, diamond).flat())).at(-1)?.id;
  };
}

/** Delayed jobs, and then others just after those fall due. Now and then more fall due than one step promotes. */
function delays(queue, { enqueueMany, newJob, random }) {
  let rounds = 0;
  return async () => {
    if (++rounds % 60 === 5) {
      await enqueueMany(queue, 1500, (n) => newJob(queue, { group: `group-${n % 300}`, delaySeconds: 1 }));
    }
    const delayed = () =>
      newJob(queue, { delaySeconds: random.pick([0.25, 0.25, 0.5]), priority: random.between(0, 1) });
    await enqueueMany(queue, 8, delayed);
    await pause(random.between(230, 300));
    await enqueueMany(queue, 4, () => newJob(queue));
  };
}

/** Cancels and retries jobs at any point of their lives. Their dependants go down and come back with them. */
function meddling(queue, { client, enqueueAll, newJob, random }) {
  async function meddle({ id }) {
    const [first, end] = [random.between(0, 1), random.between(1, 4)];
    for (const verb of ['cancel', 'retry', 'cancel', 'retry'].slice(first, end)) {
      await pause(random.between(0, 700));
      await client.insist(queue.name, `/v1/jobs/${id}/${verb}`, {});
    }
  }
  return async () => {
    const heads = times(6, (n) => newJob(queue, { ref: `head-${n}` }));
    const dependants = times(3, (n) => newJob(queue, { plan: 'plain', dependsOnRefs: [`head-${n}`] }));
    const answers = await enqueueAll(queue, [...heads, ...dependants]);
    await Promise.all(answers.slice(0, heads.length).map(meddle));
  };
}

/** A new job of a busy key is often the successor of one that runs. Some are cancelled, and sent again at once. */
function duplicates(queue, { client, enqueueAll, enqueueMany, newJob, random }) {
  const rival = (n) =>
    newJob(queue, {
      uniqueKey: `key-${n}`,
      onDuplicate: random.pick(['keep', 'replace', 'replace']),
      type: `type-${random.between(1, 9)}`,
      maxAttempts: random.between(50, 99),
    });
  return async () => {
    const answers = await enqueueMany(queue, 4, rival);
    const n = answers.findIndex(({ duplicate }) => !duplicate);
    if (n < 0 || random.chance(0.5)) return;
    await client.insist(queue.name, `/v1/jobs/${answers[n].id}/cancel`, {});
    await enqueueAll(queue, [rival(n)]);
  };
}

/** One dependant is delayed for longer than its dependency would be kept without it. */
function needs(queue, { enqueueAll, newJob }) {
  const dependant = { dependsOnRefs: ['needed'], onDependencyFailure: 'run', delaySeconds: 6, plan: 'plain' };
  return () => enqueueAll(queue, [newJob(queue), newJob(queue, { ref: 'needed' }), newJob(queue, dependant)]);
}

/** Enough cheap jobs that no worker is ever idle by chance, and one job at a time that needs an idle one. */
function costs(queue, { enqueueAll, enqueueMany, newJob, observer, random }) {
  const [own, rival] = queue.names;
  async function refill(name, least, cost) {
    const { counts } = await observer.ask('GET', `/v1/queues/${name}`);
    if (counts.ready < least)
      await enqueueMany(queue, least, () => newJob(queue, { queue: name, cost: cost() }));
  }
  let costlyId: string | undefined;
  return async () => {
    // The rival's jobs leave a little room, so that its worker goes on to ask this queue too.
    await refill(rival, 4, () => 3);
    await refill(own, 10, () => random.between(1, 2));
    if (costlyId && !(await observer.ask('GET', `/v1/jobs/${costlyId}`)).finishedAt) return;
    const [answer] = await enqueueAll(queue, [newJob(queue, { cost: random.pick([CAPACITY, MAX_COST]) })]);
    costlyId = answer?.id;
  };
}

/** Some have expired before they are sent. */
function deadlines(queue, { enqueueMany, newJob, random }) {
  const expiry = () =>
    random.chance(0.5)
      ? { expiresInSeconds: random.between(1, 15) / 10 }
      : { expiresAt: new Date(Date.now() + random.between(-300, 1500)).toISOString() };
  return () => enqueueMany(queue, random.pick([1, 8]), () => newJob(queue, expiry()));
}

/** A lone job may be handed over to a waiting claim. */
function scattered(queue, { enqueueMany, newJob, random }) {
  return () =>
    enqueueMany(queue, random.pick([1, 12]), () => newJob(queue, { queue: random.pick(queue.names) }));
}

export const ROUNDS = {
  single: oneJob,
  limited: batch,
  rated: batch,
  ordered: batch,
  'awaited-limited': trickle,
  'awaited-rated': trickle,
  'awaited-ordered': trickle,
  shipped: mergedEnqueues,
  flows: diamonds,
  timed: delays,
  meddled: meddling,
  unique: duplicates,
  held: contend,
  failing: batch,
  fleeting: needs,
  costly: costs,
  durable: signalling,
  expiring: deadlines,
  shared: scattered,
  sqs: sendMessages,
  fifo: sendMessages,
  pushed: batch,
};

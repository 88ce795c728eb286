import { until } from './until.ts';

let queues = 0;

/** A name that no other test of the file uses, so that tests can share a database. */
export const newQueue = () => `queue-${++queues}`;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const idsOf = (jobs) => jobs.map((job) => job.id);

export const secondsBetween = (from, to) => (new Date(to).getTime() - new Date(from).getTime()) / 1000;

/** A lease call whose answer may be a refusal. */
export const leaseCall = (api, verb, { id, leaseToken }, fields = {}) =>
  api.send('POST', `/v1/jobs/${id}/${verb}`, { leaseToken, ...fields });

export const reachesState = (api, id, state) =>
  until(async () => {
    const job = await api.job(id);
    return job.state === state && job;
  });

/** Starts a claim and returns once the instance has it waiting. `jobs` is the promise of its answer. */
export async function startWaiting(instance, queues, fields = {}) {
  const before = instance.engine.dispatcher.waiting;
  const jobs = instance.api.claim(queues, { waitSeconds: 50, ...fields });
  await until(() => instance.engine.dispatcher.waiting > before);
  return { jobs };
}

/** Claims and completes until the queue gives nothing. Returns the jobs in the order in which they came. */
export async function drain(api, queue, fields = {}) {
  const all = [];
  for (let jobs = await api.claim(queue, fields); jobs.length > 0; jobs = await api.claim(queue, fields)) {
    all.push(...jobs);
    await api.post('/v1/leases/complete', { jobs: jobs.map(({ id, leaseToken }) => ({ id, leaseToken })) });
  }
  return all;
}

// A worker process. Unlike the real client, it sometimes outstays a lease and reports on the job regardless.
import { setTimeout as pause } from 'node:timers/promises';
import { recorder } from '../history.ts';
import { randomFrom } from '../random.ts';
import { openClient } from './client.ts';
import { replay } from './durable.ts';
import { choosePlan } from './queues.ts';
import { runShippedWorker } from './shipped.ts';
import { planOf, verbatim } from './verbatim.ts';

const { name, seed, urls, key, folder, queues, credentials } = JSON.parse(process.argv[2]);
const random = randomFrom(seed, name);
const record = recorder(folder, name);
const client = openClient({ urls, key, random, record });

/** Results and errors name their lease, so the job's record shows whose report it kept. */
const FIELDS = {
  heartbeat: () => ({}),
  suspend: () => ({ name: 'nap', seconds: 0.3 }),
  release: () => ({ delaySeconds: random.pick([0, 0.05]) }),
  fail: (job) => ({ error: { message: job.leaseToken }, retryable: planOf(job.payload) !== 'doomed' }),
  complete: (job) => ({
    result: verbatim(job.leaseToken, 'none', random),
    children: planOf(job.payload) === 'split' ? childrenOf(job) : undefined,
  }),
};

function childrenOf(job) {
  const plans = { flaky: 0.1, doomed: 0.03, split: 0.1 };
  return ['a', 'b', 'c'].map((ref) => ({
    ref,
    payload: verbatim(`${job.leaseToken}.${ref}`, choosePlan(plans, random), random),
    dependsOnRefs: ref === 'c' ? ['a'] : undefined,
  }));
}

const itemFor = (verb, job) => ({ id: job.id, leaseToken: job.leaseToken, ...FIELDS[verb](job) });

/** Queues that are claimed from together share a history. */
const historyOf = (job) => queues.find(({ names }) => names.includes(job.queue)).name;

/** Now and then it repeats a call that was answered. */
async function send(job, path, body) {
  const { answer } = await client.insist(historyOf(job), path, body);
  if (random.chance(0.05)) await client.insist(historyOf(job), path, body);
  return answer;
}

async function report(verb, jobs) {
  if (jobs.length === 0) return;
  const items = jobs.map((job) => itemFor(verb, job));
  const [{ id, ...alone }] = items;
  const [path, body] =
    jobs.length === 1 ? [`/v1/jobs/${id}/${verb}`, alone] : [`/v1/leases/${verb}`, { jobs: items }];
  return send(jobs[0], path, body);
}

async function runDurable(job) {
  const { id, leaseToken } = job;
  async function call(verb, fields) {
    if (verb === 'suspend' || random.chance(0.5))
      return send(job, `/v1/jobs/${id}/${verb}`, { leaseToken, ...fields });
    return (
      (await send(job, '/v1/leases/steps', { jobs: [{ id, leaseToken, ...fields }] })).results?.[0] ?? {}
    );
  }
  const ending = await replay(job, { call, random });
  if (ending) await report(ending, [job]);
}

async function nap(job) {
  if ((await report('suspend', [job])).state === 'running') await report('complete', [job]);
}

function stepFor(job) {
  const plan = planOf(job.payload);
  if (job.queue === 'durable' && !job.parentId) return 'durable';
  if (plan === 'nap' && !job.steps) return 'nap';
  if (plan === 'doomed' || (plan === 'flaky' && job.attempt === 1)) return 'fail';
  if (plan === 'snooze' && random.chance(0.5)) return 'release';
  if (plan === 'stall' && job.attempt === 1) return 'stall';
  return plan === 'stall' || plan === 'slow' ? 'linger' : 'complete';
}

/** Wakes up at about the time when the next attempt is lingering. */
async function stall(job) {
  await pause(job.leaseSeconds * 1000 + random.between(-100, 1200));
  await report(random.pick(['complete', 'complete', 'fail', 'release']), [job]);
}

async function linger(job) {
  for (let beat = 0; beat < 3; beat++) {
    await pause(500);
    const { cancelRequested } = await report('heartbeat', [job]);
    if (cancelRequested && random.chance(0.7)) return report(random.pick(['release', 'fail']), [job]);
  }
  await report('complete', [job]);
}

let claims = 0;

async function claim(queue, done) {
  // A claim that has the field does not wait for jobs.
  const complete =
    queue.awaited && done.length === 0 ? undefined : done.map((job) => itemFor('complete', job));
  const waitSeconds = queue.kind === 'bulk' ? 0.4 : 1;
  const names = random.shuffled(queue.names).slice(0, random.between(1, queue.names.length));
  const body = { queues: names, maxJobs: queue.maxJobs, waitSeconds, workerId: name, complete };
  // Without a claimId, the leases of a lost answer are left to run out.
  const claimId = random.chance(0.8) ? `${name}-${++claims}` : undefined;
  const call = [queue.name, '/v1/claim', { ...body, claimId }];
  if (claimId && done.length > 0 && random.chance(0.03)) await client.once(...call, { lose: true });
  const { answer } = await client.insist(...call);
  return answer.jobs ?? [];
}

/** Stays with one of the queues for as long as it has jobs. */
async function work(choices) {
  let queue = random.pick(choices);
  let done = [];
  for (;;) {
    const jobs = await claim(queue, done);
    done = [];
    if (jobs.length === 0) queue = random.pick(choices);
    else await pause(random.between(queue.holdMs / 2, queue.holdMs * 1.5));

    const steps = { complete: [], fail: [], release: [], stall: [], linger: [], nap: [], durable: [] };
    for (const job of jobs) steps[stepFor(job)].push(job);
    steps.stall.forEach(stall);
    steps.linger.forEach(linger);
    steps.nap.forEach(nap);
    steps.durable.forEach(runDurable);
    if (random.chance(0.1)) await report('heartbeat', steps.complete);
    if (random.chance(0.5)) done = steps.complete.splice(0);
    await Promise.all(['complete', 'fail', 'release'].map((verb) => report(verb, steps[verb])));
  }
}

const bulk = queues.filter(({ kind }) => kind === 'bulk');
for (let loop = 0; loop < Math.min(bulk.length * 2, 5); loop++) work(bulk);
for (const queue of queues) if (queue.kind !== 'bulk' && queue.maxJobs) work([queue]);
// A second claim, so that most instances have one waiting.
for (const queue of queues) if (queue.awaited) work([queue]);
for (const queue of queues) if (queue.kind === 'shipped') runShippedWorker(queue, { name, client, random });

const sqsQueues = queues.filter(({ sqs }) => sqs);
if (sqsQueues.length > 0) {
  // The SDK is slow to load, and most runs do without it.
  const { runSqsConsumers } = await import('./sqs-consumers.ts');
  runSqsConsumers(sqsQueues, { urls, credentials, random, record });
}

process.on('disconnect', () => process.exit());
process.send('working');

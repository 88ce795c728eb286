// Troubles made of large enqueues.
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../../../src/contract/limits.ts';
import { atLeast } from '../../cases/case.ts';
import type { NewJob } from '../../load/api.ts';
import { Ledger } from '../../load/ledger.ts';
import { formatNumber } from '../../report/format.ts';
import { during } from '../../time.ts';
import { type Answers, type Calling, CUT_OFF, keepCalling } from '../callers.ts';
import { type Scene, type Trouble, verify } from '../trouble.ts';

const QUEUE = 'trouble';
const TOO_MANY_EDGES = 950_000;
const MOST_EDGES = LIMITS.dependenciesPerCall;

/** A bulk call with exactly this many edges, to jobs that it first enqueues. */
async function callWithEdges({ api }: Scene, edges: number): Promise<{ jobs: NewJob[] }> {
  const width = Math.min(edges, LIMITS.dependenciesPerJob);
  const { jobs } = await api.enqueueMany(Array.from({ length: width }, () => ({ queue: 'dependencies' })));
  const ids = jobs.map((job) => job.id);
  return {
    jobs: Array.from({ length: Math.ceil(edges / width) }, (_, n) => ({
      queue: QUEUE,
      dependsOn: ids.slice(0, edges - n * width),
    })),
  };
}

/** Goes on a while until a call ends as awaited, since a single one may take longer than the trouble's time. */
function sendBulk(
  { api, seconds, measured }: Scene,
  calling: Omit<Calling, 'path'>,
  ...awaited: number[]
): Promise<Answers> {
  return measured(async () => {
    using answers = keepCalling(api, { ...calling, path: '/v1/jobs/bulk' });
    await sleep(1000 * seconds);
    for (const patient = during(30); answers.count(...awaited) === 0 && patient(); ) await sleep(100);
    verify(answers.ended > 0, 'no call was answered');
    return answers;
  });
}

export const mostEdges: Trouble = {
  title: `bulk calls with ${formatNumber(MOST_EDGES)} edges, the most allowed`,
  async make(scene) {
    const bodies = [await callWithEdges(scene, scene.lab.count(MOST_EDGES))];
    const answers = await sendBulk(scene, { callers: 2, bodies }, 200);
    answers.verifyOnly(200, 503);
    // Otherwise a service could spare the bystander by never taking such a call.
    const stored = { name: 'calls stored', value: answers.count(200), unit: '' };
    return { evidence: `${answers}`, figures: [atLeast(1, stored)] };
  },
};

export const tooManyEdges: Trouble = {
  title: `bulk calls with ${formatNumber(TOO_MANY_EDGES)} edges`,
  async make(scene) {
    // Not scaled, since a smaller call would be accepted.
    const bodies = [await callWithEdges(scene, TOO_MANY_EDGES)];
    // A release without the limit stores the call, or runs out of time.
    const answers = await sendBulk(scene, { callers: 1, bodies }, 413, 200, 503);
    answers.verifyOnly(413, 200, 503);
    return { evidence: `${answers}` };
  },
};

export const bulkFlood: Trouble = {
  title: '12 bulk calls of 10,000 jobs in flight',
  async make(scene) {
    const payloads = new Ledger().take(Math.min(LIMITS.jobsPerEnqueue, scene.lab.count(10_000)));
    const bodies = [{ jobs: payloads.map((payload) => ({ queue: QUEUE, payload })) }];
    // Refused callers hardly pause, or fewer than twelve would be in flight.
    const answers = await sendBulk(scene, { callers: 12, bodies, pauseAfterRefusalMs: 100 }, 200);
    answers.verifyOnly(200, 503, CUT_OFF);
    verify(answers.count(200) > 0, `no call was stored, of ${answers}`);
    return { evidence: `${answers}` };
  },
};

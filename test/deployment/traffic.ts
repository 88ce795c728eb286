import { expect } from 'vitest';
import { cleanUp, until } from '../support/index.ts';

const CALLERS = 4;
const MOST_JOBS = 20_000;

/** Producers and workers that repeat a call for as long as it gets 503, as real ones do. */
export function startTraffic(api) {
  const acknowledged = new Set();
  const completed = new Set();
  const seen = { unavailable: 0, unexpected: [], ranAgain: [] };
  let keys = 0;
  let producing = true;
  let working = true;

  async function post(path, body) {
    const answer = await until(
      async () => {
        const attempt = await api.send('POST', path, body);
        if (attempt.status !== 503 || !working) return attempt;
        seen.unavailable++;
      },
      { timeoutMs: 100_000 },
    );
    if (answer.status === 200) return answer.body;
    if (answer.body.code !== 'lease_lost') seen.unexpected.push(answer.text);
  }

  async function produce() {
    while (producing && keys < MOST_JOBS) {
      const job = await post('/v1/queues/load/jobs', { idempotencyKey: `job-${keys++}` });
      if (job) acknowledged.add(job.id);
    }
  }

  async function work() {
    while (working) {
      const claim = {
        queues: ['load'],
        maxJobs: 2,
        waitSeconds: 0.2,
        leaseSeconds: 5,
        claimId: crypto.randomUUID(),
      };
      for (const { id, leaseToken } of (await post('/v1/claim', claim))?.jobs ?? []) {
        if (completed.has(id)) seen.ranAgain.push(id);
        if (await post(`/v1/jobs/${id}/complete`, { leaseToken })) completed.add(id);
      }
    }
  }

  const producers = Promise.all(Array.from({ length: CALLERS }, produce));
  const workers = Promise.all(Array.from({ length: CALLERS }, work));
  cleanUp(async () => {
    producing = working = false;
    await Promise.allSettled([producers, workers]);
  });

  return {
    seen,
    /** Resolves when more jobs have gone all the way through. */
    flowing() {
      const target = completed.size + 50;
      return until(() => completed.size >= target);
    },
    /** Every job that was acknowledged must complete, once. */
    async finish() {
      producing = false;
      await producers;
      await until(() => completed.size >= acknowledged.size, { timeoutMs: 60_000 });
      working = false;
      await workers;
      expect(seen).toMatchObject({ unexpected: [], ranAgain: [] });
      expect(acknowledged.size).toBe(keys);
      expect(completed).toEqual(acknowledged);
    },
  };
}

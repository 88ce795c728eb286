import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { BINARIES, execute, NODE, PROGRAMS, PYTHON } from './support/tools.ts';
import { ADMIN_KEY } from './support/workers.ts';

const JAVA_CLASSES = ['sdks/java/target/classes', 'sdks/java/target/dependency/*'].join(delimiter);

/** Each takes the same steps with its generated client, and prints what it was answered. */
const ROUND_TRIPS = {
  Python: [PYTHON, `${PROGRAMS}/python/round_trip.py`],
  Go: [`${BINARIES}/roundtrip`],
  Java: ['java', '-cp', JAVA_CLASSES, `${PROGRAMS}/java/RoundTrip.java`],
  TypeScript: [...NODE, `${PROGRAMS}/typescript/round-trip.ts`],
};

test.each(Object.keys(ROUND_TRIPS))(
  'the generated %s client enqueues, claims, heartbeats, completes, reads a 409 and patches one setting',
  async (language) => {
    const { api, url } = await startStack({ adminKey: ADMIN_KEY });
    const before = await api.patch('/v1/queues/emails', {
      concurrency: 3,
      groupOrdered: true,
      rateLimit: { jobs: 100, perSeconds: 0.5 },
      maxPassOverSeconds: 5,
      defaults: { maxAttempts: 4 },
      retention: { completedSeconds: 600 },
    });

    const env = { LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY };
    const { id, ...seen } = JSON.parse(await execute(ROUND_TRIPS[language], env));

    expect(seen).toEqual({
      payload: { to: 'zoë@example.com' },
      attempt: 1,
      cancelRequested: false,
      conflict: { status: 409, code: 'lease_lost' },
      state: 'completed',
      result: { sent: true },
      concurrency: 7,
    });
    expect(await api.job(id)).toMatchObject({
      type: 'welcome',
      maxAttempts: 4,
      progress: { percent: 50 },
      result: { sent: true },
    });
    const after = await api.get('/v1/queues/emails');
    expect(after).toEqual({ ...before, concurrency: 7, counts: after.counts });
  },
);

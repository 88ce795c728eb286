import { afterEach, expect, it, vi } from 'vitest';
import { Answers } from '../../src/http/answers.ts';
import { send } from '../http/socket.ts';
import { apiAt, startStack, until } from '../support/index.ts';

const MB = 1_000_000;
const LIMIT = 32 * MB;
const CLAIMS = 8;
const adminKey = 'an-admin-key-that-is-long-enough';

afterEach(() => vi.restoreAllMocks());

async function start() {
  const stack = await startStack({ adminKey, maxAnswerBytesInFlight: LIMIT });
  const { api, url, sql } = stack;
  const { key } = await api.post('/v1/keys', { name: 'greedy', scopes: ['work'] });
  const joined = vi.spyOn(Answers.prototype, 'join');
  const served = vi.spyOn(Answers.prototype, 'serve');
  return {
    ...stack,
    greedy: apiAt(url, key),
    answers: () => served.mock.contexts[0],
    /** How many claims have had to ask for room. */
    asked: () => joined.mock.calls.length,
    /** Fills the queues in one commit. */
    fill: (queues, jobs) =>
      sql(
        `select leasehold.enqueue(queue, to_json(repeat('x', ${MB}))) from unnest($1::text[]) queue, generate_series(1, $2)`,
        [queues, jobs],
      ),
    claimUnread(fields) {
      const body = JSON.stringify({ maxJobs: 1000, ...fields });
      return send(
        url,
        'POST /v1/claim',
        { Authorization: `Bearer ${key}`, 'Content-Length': body.length },
        body,
      );
    },
  };
}

const queuesOf = (count) => Array.from({ length: count }, (_, n) => `q${n}`);

it.each([
  ['one queue', 1],
  ['a queue each', CLAIMS],
])('leases no more than there is room for to claims that wake together on %s', async (_on, count) => {
  const { api, engine, answers, asked, fill, claimUnread } = await start();
  const queues = queuesOf(count);
  let answered = 0;
  for (let n = 0; n < CLAIMS; n++) {
    const socket = await claimUnread({ queues: [queues[n % count]], maxJobs: 8, waitSeconds: 55 });
    socket.once('readable', () => answered++);
  }
  await until(() => engine.dispatcher.waiting === CLAIMS);
  await fill(queues, (8 * CLAIMS) / count + 1);

  await until(() => answered > 0 && answered + asked() >= CLAIMS);
  expect(answers().allowance.used).toBeLessThan(LIMIT + MB);
  expect(await api.claim(queues)).toHaveLength(1);
});

it('fills an answer over several statements', async () => {
  const { greedy, fill } = await start();
  await fill(['q'], 40);
  expect(await greedy.claim('q', { maxJobs: 1000 })).toHaveLength(29);
  expect(await greedy.claim('q', { maxJobs: 1000, capacity: 1000 })).toHaveLength(11);
});

it('reads the jobs of a repeated claim only when there is room for them', async () => {
  const { greedy, answers, asked, fill, claimUnread } = await start();
  await fill(['q'], 20);
  await greedy.claim('q', { maxJobs: 1000, claimId: 'same' });
  for (let n = 0; n < 4; n++) await claimUnread({ queues: ['q'], claimId: 'same' });
  await until(() => asked() + answers().sending.size >= 4 && answers().sending.size > 0);
  expect(answers().allowance.used).toBeLessThan(LIMIT);
});

it('a repeated claim whose completions are refused keeps no room', async () => {
  const { api, fill, answers, asked } = await start();
  await api.enqueue('parents');
  const [{ id, leaseToken }] = await api.claim('parents');
  await fill(['q'], 1);
  const claim = { queues: ['q'], claimId: 'the-same-claim-twice' };
  await api.post('/v1/claim', claim);

  const before = asked();
  const complete = [{ id, leaseToken, children: [{ runAt: '2030-01-01T00:00:00Z', delaySeconds: 1 }] }];
  for (let n = 0; n < 5; n++)
    expect((await api.send('POST', '/v1/claim', { ...claim, complete })).status).toBe(400);
  await until(() => asked() >= before + 5);
  await until(() => answers().allowance.used === 0, { timeoutMs: 5000 });
});

import { describe, expect, test, vi } from 'vitest';
import { unavailable } from '../../src/db/errors.ts';
import { createDatabase, describePostgres, own, startInstance, until } from '../support/index.ts';
import { idsOf, newQueue, startWaiting, times } from '../support/scenes.ts';

const database = await createDatabase();
const { clock, db, sql } = database;

// With no poll, no maintenance and no wake-ups from the other instance, every statement is that of a call.
vi.useFakeTimers({ toFake: ['setInterval'] });
const near = await startInstance(database, { steered: true });
const far = await startInstance(database, { steered: true });
vi.useRealTimers();
far.notifications.announce = () => {};
const { api } = near;

let labels: string[] = [];
// A wake-up for other instances follows the commit, and nobody waits for it.
near.engine.db.onStatement((label) => label !== 'notify' && labels.push(label));

async function counted(work) {
  // Lets a look that an earlier write has prompted come to its end.
  if (near.engine.dispatcher.waiting > 0) await near.engine.dispatcher.news.catchUp();
  labels = [];
  const value = await work();
  return [value, labels];
}

/** The statement is committed, but the instance hears only of an outage. Gives the way to end that. */
function loseAnswerOf(label) {
  const spies = ['query', 'orm'].map((method) => {
    const send = near.engine.db[method];
    return vi.spyOn(near.engine.db, method).mockImplementation(async (statement, ...rest) => {
      const rows = await send(statement, ...rest);
      if ((statement.label ?? statement) === label) throw unavailable('the connection was lost', label);
      return rows;
    });
  });
  return () => {
    for (const spy of spies) spy.mockRestore();
  };
}

const leaseOf = ({ id, leaseToken }) => ({ id, leaseToken });
const exchange = (queues, done, fields = {}) =>
  api.post('/v1/claim', {
    queues: [queues].flat(),
    complete: done.map(leaseOf),
    claimId: crypto.randomUUID(),
    ...fields,
  });

/** A queue that the near instance knows, with its first job running. */
async function atWork(jobs, settings = {}) {
  const queue = newQueue();
  await far.api.patch(`/v1/queues/${queue}`, settings);
  const ids = await far.api.enqueueAll(queue, jobs);
  const [running] = await api.claim(queue);
  return { queue, running, rest: ids.filter((id) => id !== running.id) };
}

const plain = (count, fields = {}) => times(count, () => fields);

describe('a claim that carries completions', () => {
  test.each([
    [{}, {}],
    [{ concurrency: 1 }, {}],
    [{ groupConcurrency: 1 }, { group: 'a' }],
    [{ groupOrdered: true }, { group: 'a' }],
    [{ rateLimit: { jobs: 100, perSeconds: 100 } }, {}],
  ])('is one statement and one commit, in a queue with %j', async (settings, fields) => {
    const { queue, running, rest } = await atWork(plain(3, fields), settings);
    const [answer, trips] = await counted(() => exchange(queue, [running]));
    expect(answer).toMatchObject({ jobs: [{ id: rest[0] }], completed: [{ ok: true, state: 'completed' }] });
    expect(trips).toEqual(['claim']);
    const [{ together }] = await sql(
      `select o.xmin = l.xmin as together from leasehold.outcomes o, leasehold.live_jobs l
      where o.job_id = $1 and l.id = $2`,
      [running.id, rest[0]],
    );
    expect(together).toBe(true);
  });

  test('is one statement for a thousand jobs', async () => {
    const { queue } = await atWork(plain(2001));
    const done = await api.claim(queue, { maxJobs: 1000 });
    const [answer, trips] = await counted(() => exchange(queue, done, { maxJobs: 1000 }));
    expect([answer.jobs.length, answer.completed.filter(({ ok }) => ok).length]).toEqual([1000, 1000]);
    expect(trips).toEqual(['claim']);
  });

  test('is one statement when there is no next job, and when one has come that it had not heard of', async () => {
    const { queue, running } = await atWork(plain(1));
    const id = await far.api.enqueue(queue, { group: 'new', priority: 3 });
    const [answer, trips] = await counted(() => exchange(queue, [running]));
    expect([answer.jobs, trips]).toMatchObject([[{ id, group: 'new' }], ['claim']]);
    expect(await counted(() => exchange(queue, answer.jobs))).toMatchObject([{ jobs: [] }, ['claim']]);
  });

  test('is one statement past empty queues, and beside news that changes nothing', async () => {
    const { queue, running } = await atWork([...plain(3, { group: 'a' }), ...plain(3, { group: 'b' })]);
    const empty = newQueue();
    await api.claim(empty);
    await far.api.enqueueAll(queue, [{ group: 'a' }, { group: 'b' }, { group: 'c', priority: -1 }]);
    await far.api.enqueue(newQueue());
    const [answer, trips] = await counted(() => exchange([empty, queue], [running]));
    expect(answer.jobs).toMatchObject([{ group: running.group === 'a' ? 'b' : 'a' }]);
    expect(trips).toEqual(['claim']);
  });

  test('gets a job of a higher priority, a new group or an earlier queue that it had not heard of', async () => {
    const { queue, running } = await atWork(plain(9, { group: 'a' }));
    const earlier = newQueue();
    await api.claim(earlier);
    let done = [running];
    for (const [into, fields] of [
      [queue, { group: 'a', priority: 1 }],
      [queue, { group: 'b' }],
      [earlier, {}],
    ]) {
      const id = await far.api.enqueue(into, fields);
      done = (await exchange([earlier, queue], done)).jobs;
      expect(idsOf(done)).toEqual([id]);
    }
  });

  test('gets the job that its own completion, or the clock, has unblocked', async () => {
    const jobs = [...plain(3, { group: 'a', priority: 1 }), ...plain(9, { group: 'b' })];
    const { queue, running, rest } = await atWork(jobs, { groupConcurrency: 1 });
    await far.api.patch(`/v1/queues/${queue}/group?name=b`, { concurrency: 100 });
    expect(await api.claim(queue)).toMatchObject([{ group: 'b' }]);
    const next = (await exchange(queue, [running])).jobs;
    expect(idsOf(next)).toEqual([rest[0]]);

    await far.api.release(next[0], { delaySeconds: 100, hold: 'group' });
    const other = await api.claim(queue);
    expect(other).toMatchObject([{ group: 'b' }]);
    await clock.advance(100);
    expect((await exchange(queue, other)).jobs).toMatchObject([{ group: 'a' }]);
  });

  test('gives its jobs back if it fails while explaining a refused completion', async () => {
    const { queue, running, rest } = await atWork(plain(2));
    const mend = loseAnswerOf('known_jobs');
    const complete = [{ id: running.id, leaseToken: crypto.randomUUID() }];
    expect(await api.send('POST', '/v1/claim', { queues: [queue], complete })).toMatchObject({ status: 503 });
    mend();
    expect(await api.claim(queue)).toMatchObject([{ id: rest[0], attempt: 1 }]);
  });

  test('gets the same jobs when it is repeated, and answers for each completion', async () => {
    const { queue, running, rest } = await atWork(plain(5));
    const done = [running, running, { id: rest[3], leaseToken: running.leaseToken }];
    for (const items of [done, done.slice(1), done.slice(1)]) {
      const { jobs, completed } = await exchange(queue, items, { claimId: queue });
      expect(idsOf(jobs)).toEqual([rest[0]]);
      expect(completed.slice(-2)).toMatchObject([{ ok: true }, { ok: false, code: 'lease_lost' }]);
    }
  });
});

describe('a pick-up', () => {
  test.each([{}, { concurrency: 1 }, { groupOrdered: true }, { defaults: { priority: 7 } }])(
    'is one statement, and leaves no news, in a queue with %j',
    async (settings) => {
      const queue = newQueue();
      await far.api.patch(`/v1/queues/${queue}`, settings);
      for (const group of ['a', 'b', undefined]) {
        const waiting = await startWaiting(near, [newQueue(), queue], { claimId: `${queue}-${group}` });
        const [[id, jobs], trips] = await counted(() =>
          Promise.all([api.enqueue(queue, { group, payload: [1] }), waiting.jobs]),
        );
        expect(jobs).toMatchObject([{ id, group: group ?? null, payload: [1], attempt: 1 }]);
        expect(trips).toEqual(['hand_over']);
        expect(await far.api.claim(queue, { claimId: `${queue}-${group}` })).toEqual(jobs);
        await api.complete(jobs[0]);
      }
      expect(await sql(`select from leasehold.news where queue = $1 and kind = 'arrivals'`, [queue])).toEqual(
        [],
      );
    },
  );

  test('serves the longest waiting first, and leaves the jobs that nobody waits for to any instance', async () => {
    const queue = newQueue();
    const waiting = [await startWaiting(near, queue, { maxJobs: 2 }), await startWaiting(near, queue)];
    const [ids, trips] = await counted(() => api.enqueueAll(queue, plain(5)));
    expect(trips).toEqual(['hand_over']);
    const got = await Promise.all([...waiting.map(({ jobs }) => jobs), far.api.claim(queue)]);
    expect([...got, await api.claim(queue)].map(idsOf)).toEqual([
      ids.slice(0, 2),
      [ids[2]],
      [ids[3]],
      [ids[4]],
    ]);
  });

  test.each([
    ['its lane', {}, false],
    ['a higher priority', { priority: 1, group: 'b' }, false],
    ['an earlier queue', {}, true],
  ])('does not overtake an unheard job of %s', async (_, fields, inEarlier) => {
    const queues = times(2, newQueue);
    const waiting = await startWaiting(near, queues);
    const first = await far.api.enqueue(queues[inEarlier ? 0 : 1], fields);
    const second = await api.enqueue(queues[1]);
    expect(idsOf(await waiting.jobs)).toEqual([first]);
    expect(idsOf(await api.claim(queues))).toEqual([second]);
  });

  test.each([{ concurrency: 1 }, { groupConcurrency: 1 }, { groupOrdered: true }])(
    'keeps to %j',
    async (settings) => {
      const { queue, running } = await atWork(plain(1, { group: 'a' }), settings);
      const waiting = await startWaiting(near, queue);
      const ids = [await api.enqueue(queue, { group: 'a' }), await api.enqueue(queue, { group: 'a' })];
      for (const id of ids) expect(await api.job(id)).toMatchObject({ state: 'ready' });
      await api.complete(running);
      expect(idsOf(await waiting.jobs)).toEqual([ids[0]]);
    },
  );

  test('costs the job no attempt if the claim hangs up meanwhile', async () => {
    const queue = newQueue();
    const hangUp = new AbortController();
    const body = { queues: [queue], waitSeconds: 50 };
    const gone = api.send('POST', '/v1/claim', body, { signal: hangUp.signal }).catch(() => {});
    await until(() => near.engine.dispatcher.waiting === 1);
    const [{ claim }] = near.engine.dispatcher.queue(queue).waiting.first(1);
    const { query: send } = near.engine.db;
    const spy = vi.spyOn(near.engine.db, 'query').mockImplementation(async (statement, ...rest) => {
      if (statement.label === 'hand_over') {
        hangUp.abort();
        await until(() => claim.presence.gone);
      }
      return send(statement, ...rest);
    });
    const returned = new Promise((resolve) => near.engine.events.once('ended', resolve));
    const id = await api.enqueue(queue, { maxAttempts: 1 });
    await Promise.all([gone, returned]);
    spy.mockRestore();
    expect(await api.claim(queue)).toMatchObject([{ id, attempt: 1 }]);
  });

  test('fails the claim too if its answer is lost, so that a repeat fetches the job', async () => {
    const queue = newQueue();
    const claim = { queues: [queue], waitSeconds: 50, claimId: queue };
    const answer = api.send('POST', '/v1/claim', claim);
    await until(() => near.engine.dispatcher.waiting === 1);
    const mend = loseAnswerOf('hand_over');
    expect(await api.send('POST', `/v1/queues/${queue}/jobs`, {})).toMatchObject({ status: 503 });
    mend();
    expect(await answer).toMatchObject({ status: 503 });
    expect(await api.post('/v1/claim', claim)).toMatchObject({ jobs: [{ attempt: 1 }] });
  });

  test('hands a repeated request or a duplicate to nobody', async () => {
    const queue = newQueue();
    const send = (key) =>
      api.post(`/v1/queues/${queue}/jobs`, { uniqueKey: 'k' }, { headers: { 'idempotency-key': key } });
    const first = await startWaiting(near, queue);
    const answer = await send(queue);
    expect(idsOf(await first.jobs)).toEqual([answer.id]);

    const second = await startWaiting(near, queue);
    expect(await send(queue)).toEqual(answer);
    expect(await send(`${queue}-other`)).toEqual({ id: answer.id, duplicate: true });
    const id = await api.enqueue(queue);
    expect(idsOf(await second.jobs)).toEqual([id]);
  });
});

describePostgres('beside a transaction', () => {
  const query = (transaction, text, values = []) =>
    transaction.query({ label: 'test', text: own(text) }, values);

  test('that commits an earlier job late, a claim with completions gets that one', async () => {
    const queue = newQueue();
    const [early, running] = await db.transaction(async (transaction) => {
      const [{ id }] = await query(transaction, 'select leasehold.enqueue($1) as id', [queue]);
      await api.enqueueAll(queue, plain(3));
      return [id, await api.claim(queue)];
    });
    expect(idsOf((await exchange(queue, running)).jobs)).toEqual([early]);
  });

  test("that holds the queue's settings, completions and enqueues commit without waiting", async () => {
    const { queue, running } = await atWork(plain(3));
    const other = await api.claim(queue);
    const idle = newQueue();
    const waiting = await startWaiting(near, idle);
    const [answers, id] = await db.transaction(async (transaction) => {
      await query(transaction, 'select leasehold.lock_settings($1), leasehold.lock_settings($2)', [
        queue,
        idle,
      ]);
      const claims = [];
      // The second finds its queue busy with the first.
      for (const done of [running, ...other]) {
        claims.push(exchange(queue, [done]));
        await until(async () => (await far.api.job(done.id)).state === 'completed');
      }
      return [claims, await api.enqueue(idle)];
    });
    expect((await Promise.all(answers)).flatMap(({ jobs }) => jobs)).toHaveLength(1);
    expect(idsOf(await waiting.jobs)).toEqual([id]);
  });

  test("that has locked one claim's job, another claim with completions is served", async () => {
    const { queue, running, rest } = await atWork(plain(4));
    const other = await api.claim(queue);
    const { blocked } = await db.transaction(async (transaction) => {
      await query(transaction, 'select from leasehold.live_jobs where id = $1 for update', [running.id]);
      const blocked = exchange(queue, [running]);
      expect(await exchange(queue, other)).toMatchObject({
        jobs: [{ id: rest[1] }],
        completed: [{ ok: true }],
      });
      return { blocked };
    });
    expect(await blocked).toMatchObject({ jobs: [{ id: rest[2] }], completed: [{ ok: true }] });
  });
});

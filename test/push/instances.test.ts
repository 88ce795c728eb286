import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { createDatabase, describePostgres, startInstance, startProxy, until } from '../support/index.ts';
import { AT_ONCE, hang, jobIn, LOOPBACK, pushTo, startPushStack, startReceiver } from './support.ts';

describe('two instances', async () => {
  const { api, instances, sql } = await startPushStack({ instances: 2 });
  const knownToAll = (queue) => until(() => instances.every(({ engine }) => engine.pushHealth.has(queue)));

  it('keep to push.concurrency together, and a job that it holds back says so', async () => {
    let [open, most, isHanging] = [0, 0, true];
    const end = (response) => response.end(`${open--}`);
    const receiver = await startReceiver((response) => {
      most = Math.max(most, ++open);
      if (!isHanging) setImmediate(end, response);
    });
    const queue = await pushTo(api, receiver.url, { concurrency: 3 }, { concurrency: 5 });
    await knownToAll(queue);
    const ids = await api.enqueueAll(queue, Array(60).fill({}));
    await receiver.nth(3);
    expect(await instances[1].api.claim(queue)).toEqual([]);
    const reason = { code: 'queue_concurrency', detail: expect.stringContaining('push.concurrency') };
    expect((await api.job(ids.at(-1))).reason).toMatchObject(reason);

    isHanging = false;
    for (const { response } of receiver.deliveries) end(response);
    await until(async () => (await api.get(`/v1/queues/${queue}`)).counts.completed === 60);
    expect([most, receiver.deliveries.length]).toEqual([3, 60]);
  });

  it('keep the order of a group through failures, and heed a pause', async () => {
    const receiver = await startReceiver((response, { job }) =>
      response.writeHead(job.attempt > 1 ? 200 : 500).end(),
    );
    const queue = await pushTo(
      api,
      receiver.url,
      {},
      { groupOrdered: true, paused: true, defaults: AT_ONCE },
    );
    await knownToAll(queue);
    const ids = await api.enqueueAll(queue, Array(4).fill({ group: 'g' }));
    expect((await api.job(ids[0])).reason.code).toBe('queue_paused');
    await api.patch(`/v1/queues/${queue}`, { paused: false });
    await jobIn(api, ids.at(-1), 'completed');
    expect(receiver.deliveries.map(({ job }) => job.id)).toEqual(ids.flatMap((id) => [id, id]));
  });

  it('restore the limit when an earlier release has taken the queue for one without any', async () => {
    const queue = await pushTo(api, (await startReceiver()).url);
    await knownToAll(queue);
    await sql(
      `with changed as (update leasehold.queues set limited = false where name = $1)
       insert into leasehold.news (queue, kind) values ($1, 'settings')`,
      [queue],
    );
    await until(
      async () => (await sql('select limited from leasehold.queues where name = $1', [queue]))[0].limited,
    );
  });

  it("bind a job to the other's change from before its enqueue", async () => {
    await instances[0].pusher.stop(0);
    const [receiver, next] = [await startReceiver(), await startReceiver()];
    const queue = await pushTo(api, receiver.url);
    const path = `/v1/queues/${queue}`;
    await jobIn(api, await api.enqueue(queue), 'completed');

    await api.patch(path, { push: { url: next.url } });
    const { secret } = await api.post(`${path}/push-secret`);
    await instances[1].api.enqueue(queue);
    const { text, headers } = await next.nth(1);
    new Webhook(secret).verify(text, headers);

    await api.patch(path, { reset: ['push'] });
    const id = await instances[1].api.enqueue(queue);
    expect(await api.claim(queue, { waitSeconds: 20 })).toMatchObject([{ id, attempt: 1 }]);
    expect([receiver.deliveries.length, next.deliveries.length]).toEqual([1, 1]);
  });
});

describe('an instance', () => {
  it('lets deliveries finish as it stops, and hands back the rest without spending an attempt', async () => {
    const { api, pusher, database } = await startPushStack();
    const receiver = await startReceiver(hang);
    const ids = await api.enqueueAll(await pushTo(api, receiver.url, { concurrency: 2 }), [{}, {}, {}]);
    await receiver.nth(2);
    const [quick, slow] = receiver.deliveries;
    const stopped = pusher.stop(1);
    quick.response.end();
    await stopped;
    const states = await Promise.all([quick.job.id, slow.job.id, ids[2]].map((id) => api.job(id)));
    expect(states.map(({ state, attempt }) => `${state} ${attempt}`)).toEqual([
      'completed 1',
      'ready 0',
      'ready 0',
    ]);

    await startInstance(database, LOOPBACK);
    await receiver.nth(4);
    const again = receiver.deliveries.findLast(({ job }) => job.id === slow.job.id);
    expect(again).not.toBe(slow);
    expect(again.headers['webhook-id']).toBe(slow.headers['webhook-id']);
    for (const { response } of receiver.deliveries) response.end();
  });

  it('spends no statement on idle queues, nor any place of a waiting claim', async () => {
    const { api, engine, maintenance, sql } = await startPushStack({ maxWaitingClaims: 1, steered: true });
    const labels = [];
    const count = (label) => labels.filter((other) => other === label).length;
    await maintenance.catchUp();
    engine.db.onStatement((label) => labels.push(label));
    await maintenance.catchUp();
    expect(count('push_queues')).toBe(0);

    const receiver = await startReceiver();
    await sql(
      `with names as (select 'idle-' || n as name from generate_series(1, 300) n),
        salts as (insert into leasehold.push_salts (queue) select name from names)
       insert into leasehold.queues (name, limited, push) select name, true, $1 from names`,
      [JSON.stringify({ url: receiver.url })],
    );
    engine.changes.announce();
    await maintenance.catchUp();
    await until(() => engine.dispatcher.waiting === 300);
    expect(count('load_lanes')).toBeLessThan(20);

    labels.length = 0;
    const claimed = api.claim('pulled', { waitSeconds: 20 });
    await until(() => engine.dispatcher.waiting === 301);
    await api.enqueue('pulled');
    expect(await claimed).toHaveLength(1);
    await maintenance.catchUp();
    expect(count('push_queues')).toBe(0);
    await jobIn(api, await api.enqueue('idle-300'), 'completed');
  });
});

describePostgres('when the database is cut off', async () => {
  const database = await createDatabase();
  const proxy = await startProxy(database.serviceUrl);
  const { api, engine } = await startInstance(database, { ...LOOPBACK, databaseUrl: proxy.url });

  it('the end of each delivery is recorded afterwards', async () => {
    const receiver = await startReceiver(hang);
    const queue = await pushTo(api, receiver.url, { concurrency: 2 });
    const ids = await api.enqueueAll(queue, [{ payload: 200 }, { payload: 410 }]);
    await receiver.nth(2);
    const failed = new Set();
    engine.db.onStatement((label, _seconds, error) => error && failed.add(label));
    proxy.refuse();
    for (const { response, job } of receiver.deliveries) response.writeHead(job.payload).end();
    await until(() => failed.has('complete') && failed.has('fail'));
    proxy.restore();
    const jobs = await Promise.all(ids.map((id) => jobIn(api, id, 'completed', 'failed')));
    expect(jobs.map(({ state, attempt }) => `${state} ${attempt}`)).toEqual(['completed 1', 'failed 1']);
  });

  it('a claim whose answer was lost costs no attempt, and the job keeps its revision', async () => {
    const receiver = await startReceiver();
    const queue = await pushTo(api, receiver.url, {}, { paused: true });
    const id = await api.enqueue(queue, { maxAttempts: 1 });
    await api.patch(`/v1/jobs/${id}`, { payload: 'lost on the way' });
    const cut = proxy.cutOnAnswer('lost on the way');
    await api.send('PATCH', `/v1/queues/${queue}`, { paused: false });
    await cut;
    expect((await jobIn(api, id, 'completed', 'failed')).errors).toEqual([]);
    expect(receiver.deliveries[0].headers['webhook-id']).toMatch(new RegExp(`_${id}_1$`));
  });
});

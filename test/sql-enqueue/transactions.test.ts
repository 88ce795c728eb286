import { describe, expect, it } from 'vitest';
import { describePostgres, startStack, until } from '../support/index.ts';
import { connectApplication } from './application.ts';

describePostgres("an application's transaction", async () => {
  const { api, engine, database, clock } = await startStack();
  const connect = () => connectApplication(database);

  it('makes the job only if it commits', async () => {
    const app = await connect();
    await app.sql('begin');
    const dropped = await app.enqueue('commits', { uniqueKey: 'k' });
    await app.sql('rollback; begin; savepoint s');
    await app.enqueue('commits');
    await app.sql('rollback to s; savepoint t');
    const kept = await app.enqueue('commits', { uniqueKey: 'k' });
    expect(await api.claim('commits')).toEqual([]);
    await app.sql('commit');

    expect((await api.claim('commits', { maxJobs: 9 })).map(({ id }) => id)).toEqual([kept]);
    expect((await api.send('GET', `/v1/jobs/${dropped}`)).status).toBe(404);
  });

  it.each(['on', 'off'])(
    'reaches a waiting worker after later jobs have passed it, with notify %s',
    async (notify) => {
      const queue = `late-${notify}`;
      const app = await connect();
      await app.sql(`begin; set local leasehold.notify = ${notify}`);
      const early = await app.enqueue(queue);
      for (let round = 0; round < 3; round++) {
        await api.enqueue(queue);
        await api.complete((await api.claim(queue))[0]);
        await clock.advance(3600);
      }

      const waiting = api.claim(queue, { waitSeconds: 55 });
      await until(() => engine.dispatcher.waiting === 1);
      await app.sql('commit');
      await until(() => engine.dispatcher.waiting === 0);
      expect((await waiting).map(({ id }) => id)).toEqual([early]);
    },
  );

  it('notifies once, at the commit, unless it is told not to', async () => {
    const [app, listener] = [await connect(), await connect()];
    const heard = [];
    listener.client.on('notification', ({ processId, payload }) => {
      if (processId === app.client.processID) heard.push(payload);
    });
    await listener.sql('listen leasehold');
    await app.sql(`begin; set local leasehold.notify = off; select leasehold.enqueue('quiet'); commit`);
    await app.sql(`notify leasehold, 'between'`);
    await app.sql(`select leasehold.enqueue('loud') from generate_series(1, 3)`);
    await app.sql(`notify leasehold, 'end'`);
    await until(() => heard.includes('end'));
    expect(heard).toEqual(['between', '', 'end']);
  });

  it('leaves notifying to four open transactions, and its job is found all the same', async () => {
    const apps = await Promise.all(Array.from({ length: 5 }, connect));
    for (const app of apps) await app.sql(`begin; select leasehold.enqueue('crowded')`);
    const turns = await database.sql(`select from pg_locks where locktype = 'advisory' and pid = any($1)`, [
      apps.map(({ client }) => client.processID),
    ]);
    expect(turns).toHaveLength(4);

    const waiting = api.claim('crowded', { waitSeconds: 55 });
    await until(() => engine.dispatcher.waiting === 1);
    await apps[4].sql('commit');
    await until(() => engine.dispatcher.waiting === 0);
    expect(await waiting).toHaveLength(1);
  });

  it('holds up no worker and no other producer while it is open', async () => {
    const dependency = await api.enqueue('open');
    const app = await connect();
    await app.sql('begin');
    const dependant = await app.enqueue('open', { dependsOn: [dependency], uniqueKey: 'k', group: 'g' });
    await api.complete((await api.claim('open'))[0]);
    await api.enqueue('open', { group: 'g', delaySeconds: 86_400 });
    await api.patch('/v1/queues/open', { concurrency: 5 });
    await app.sql('commit');
    expect((await api.claim('open', { waitSeconds: 55 }))[0].id).toBe(dependant);
  });

  it('keeps to an order that was turned on while it was open', async () => {
    const app = await connect();
    await app.sql('begin');
    const ids = [await app.enqueue('ordered', { group: 'g' }), await app.enqueue('ordered', { group: 'g' })];
    await api.patch('/v1/queues/ordered', { groupOrdered: true });
    await app.sql('commit');
    for (const id of ids) {
      const jobs = await api.claim('ordered', { maxJobs: 5 });
      expect(jobs.map((job) => job.id)).toEqual([id]);
      await api.complete(jobs[0]);
    }
  });

  it('has its job delivered although the order was turned off while it was open', async () => {
    await api.patch('/v1/queues/unordered', { groupOrdered: true });
    const app = await connect();
    await app.sql('begin');
    const id = await app.enqueue('unordered', { group: 'g' });
    await api.patch('/v1/queues/unordered', { groupOrdered: false });
    await app.sql('commit');
    expect(await api.claim('unordered')).toMatchObject([{ id }]);
  });

  it("is not swayed by the session's settings", async () => {
    const app = await connect();
    await app.sql(
      `set timezone = 'Asia/Kathmandu'; set datestyle = 'SQL, DMY'; set intervalstyle = sql_standard`,
    );
    const id = await app.enqueue('session', { runAt: '2130-02-01T09:30:00-03:30' });
    expect(Date.parse((await api.job(id)).runAt)).toBe(Date.parse('2130-02-01T13:00:00Z'));
  });

  describe.each(['repeatable read', 'serializable'])('under %s', (level) => {
    const queue = level.slice(0, 6);
    async function begin() {
      const app = await connect();
      await app.sql(`begin isolation level ${level}; select 1`);
      return app;
    }

    it('enqueues while the queue moves on', async () => {
      const dependency = await api.enqueue(queue, { uniqueKey: 'freed' });
      const app = await begin();
      await api.complete((await api.claim(queue))[0]);
      const id = await app.enqueue(queue, { uniqueKey: 'freed', dependsOn: [dependency] });
      await app.sql('commit');
      expect(id).not.toBe(dependency);
      expect((await api.claim(queue, { waitSeconds: 55 }))[0].id).toBe(id);
    });

    it.each(['uniqueKey', 'idempotencyKey'])(
      'asks to be retried when the %s was taken since its snapshot',
      async (key) => {
        const app = await begin();
        const holder = await api.enqueue(`${queue}-keys`, { [key]: 'k' });
        await expect(app.enqueue(`${queue}-keys`, { [key]: 'k' })).rejects.toMatchObject({ code: '40001' });
        await app.sql(`rollback; begin isolation level ${level}`);
        expect(await app.enqueue(`${queue}-keys`, { [key]: 'k' })).toBe(holder);
      },
    );

    it('does not replace the payload of a job that has started since its snapshot', async () => {
      await api.enqueue(`${queue}-started`, { uniqueKey: 'k' });
      const app = await begin();
      await api.claim(`${queue}-started`);
      const replacing = app.enqueue(`${queue}-started`, { uniqueKey: 'k', onDuplicate: 'replace' });
      await expect(replacing).rejects.toMatchObject({ code: '40001' });
    });
  });
});

import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { connectApplication } from '../sql-enqueue/application.ts';
import { describePostgres, startStack, until } from '../support/index.ts';
import { idsOf, newQueue } from '../support/scenes.ts';

describePostgres("a unique key in an application's open transaction", async () => {
  const { api, engine, database, db, sql, clock } = await startStack({ steered: true });
  const REPLACE = { uniqueKey: 'k', onDuplicate: 'replace' };
  const TOKEN = randomUUID();
  const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;

  async function begin() {
    const app = await connectApplication(database);
    await app.sql('begin');
    return app;
  }

  test.each(['commit', 'rollback'])(
    'lets the running holder renew its lease and be reclaimed, until a %s',
    async (end) => {
      const queue = newQueue();
      await api.enqueue(queue, REPLACE);
      const [job] = await api.claim(queue);
      const app = await begin();
      const successor = await app.enqueue(queue, REPLACE);
      await api.heartbeat(job, { progress: 1 });
      await clock.advance(31);
      const [again] = await api.claim(queue);
      expect(again).toMatchObject({ id: job.id, attempt: 2 });

      await app.sql(end);
      expect(await api.enqueue(queue, { uniqueKey: 'k' })).toBe(end === 'commit' ? successor : job.id);
      await api.complete(again);
      await engine.settler.finish();
      expect(idsOf(await api.claim(queue))).toEqual(end === 'commit' ? [successor] : []);
    },
  );

  test('does so too if the holder started while the replacement waited for its row', async () => {
    const queue = newQueue();
    const id = await api.enqueue(queue, REPLACE);
    const app = await begin();
    const { replacing } = await db.transaction(async (claim) => {
      const text = `select from leasehold.live_jobs where id = ${id} for update;
        update leasehold.live_jobs set state = 'running', lease_token = '${TOKEN}', lease_seconds = 9999,
          lease_expires_at = leasehold.now() + interval '1 hour' where id = ${id};
        insert into leasehold.count_changes (queue, from_state, to_state, jobs) values ('${queue}', 'ready', 'running', 1)`;
      await claim.query({ label: 'test_claim', text });
      const replacing = app.enqueue(queue, REPLACE);
      await until(async () => (await sql(blocked)).length > 0);
      return { replacing };
    });
    expect(await replacing).not.toBe(id);
    await api.heartbeat({ id, leaseToken: TOKEN });
    await app.sql('commit');
  });

  test("makes a retry that needs the key give up the settler's lock, and succeed later", async () => {
    const queue = newQueue();
    const id = await api.enqueue(queue, { uniqueKey: 'k' });
    await api.post(`/v1/jobs/${id}/cancel`);
    const app = await begin();
    await app.enqueue(queue, { uniqueKey: 'k' });
    await expect(sql('select * from leasehold.retry_jobs($1)', [[id]])).rejects.toMatchObject({
      sqlState: '55P03',
    });

    const retrying = api.post(`/v1/jobs/${id}/retry`);
    await app.sql('rollback');
    expect((await retrying).state).toBe('ready');
  });
});

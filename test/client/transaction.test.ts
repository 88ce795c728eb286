import pg from 'pg';
import { expect, test } from 'vitest';
import { JsonText, Leasehold } from '../../src/client/index.ts';
import { cleanUp, describePostgres, startStack } from '../support/index.ts';

describePostgres('an enqueue in a transaction', () => {
  async function begin(middleware = []) {
    const { api, url, database } = await startStack();
    const pool = new pg.Pool({ connectionString: database.url });
    const transaction = await pool.connect();
    cleanUp(() => {
      transaction.release();
      return pool.end();
    });
    await transaction.query('begin');
    return { api, pool, transaction, client: new Leasehold({ url, middleware }) };
  }

  test('stores a bulk call at the commit, in order, exactly and through the middleware', async () => {
    const ways = [];
    const { api, client, transaction } = await begin([
      { enqueue: ({ via }, next) => ways.push(via) && next() },
    ]);
    const payloads = ['{"b":1.0, "a":9007199254740993}', '"NULL"', '"\\u0000 \\" ,{}"'];
    const jobs = payloads.map((text) => ({ queue: 'q', payload: new JsonText(text) }));
    const answers = await client.enqueueBulk([...jobs, { queue: 'q' }], { transaction });
    expect(await api.claim('q')).toEqual([]);

    await transaction.query('commit');
    const claimed = (await client.claim({ queues: ['q'], maxJobs: 9 }, { json: 'text' })).jobs;
    expect(claimed.map(({ id }) => id)).toEqual(answers.map(({ id }) => id));
    expect(claimed.map(({ payload }) => payload?.text)).toEqual([...payloads, undefined]);
    expect(ways).toEqual(['transaction']);
  });

  test('refuses a pool, and a bad job as the service would', async () => {
    const { client, pool, transaction } = await begin();
    await expect(client.enqueue('q', {}, { transaction: pool })).rejects.toThrow('not a pool');
    await expect(client.enqueue('q', { priority: 1001 }, { transaction })).rejects.toMatchObject({
      ...{ name: 'ApiError', status: 400, code: 'invalid_request' },
      message: expect.stringContaining('priority'),
    });
  });
});

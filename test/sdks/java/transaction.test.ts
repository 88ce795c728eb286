import { expect, test } from 'vitest';
import { describePostgres, startStack } from '../../support/index.ts';
import { order } from '../support/producers.ts';

describePostgres('a bulk enqueue through JDBC', () => {
  test('answers in the order of its jobs, and refuses as the service does', async () => {
    const { api, sql, database, url } = await startStack({ steered: true });
    await sql('create table public.orders (id int generated always as identity)');
    const store = (jobs) =>
      order(
        'Java',
        { do: 'transaction', databaseUrl: database.url, commit: true, jobs },
        { LEASEHOLD_URL: url },
      );

    const payloads = ['\u0000', null, { nested: ['ü'] }];
    const stored = await store(payloads.map((payload) => ({ queue: 'work', payload })));
    const jobs = await Promise.all(stored.map(({ id }) => api.job(id)));
    expect(jobs.map(({ payload }) => payload)).toEqual(payloads);

    expect((await store([{ queue: 'work', priority: 1001 }])).error).toEqual({
      status: 400,
      code: 'invalid_request',
      message: expect.stringMatching(/^options\.priority[^\n]*$/),
    });
  });
});

import { expect, test } from 'vitest';
import { createDatabase, describePostgres, startInstance, startProxy, until } from '../support/index.ts';

describePostgres('when the database cannot be reached', async () => {
  const database = await createDatabase();

  test.each(['refuse', 'stall'])(
    '(%s) callers get 503, nothing private leaks, and it recovers',
    async (fault) => {
      const proxy = await startProxy(database.serviceUrl);
      const settings = {
        databaseUrl: proxy.url,
        databaseTimeoutSeconds: 1,
        adminKey: 'MARKED-key',
        logLevel: 'trace',
      };
      const { api, logs } = await startInstance(database, settings);
      await api.enqueue(fault, { payload: 'MARKED' });
      const [job] = await api.claim(fault, { leaseSeconds: 600 });

      proxy[fault]();
      const answers = await Promise.all([
        api.send('POST', '/v1/queues/lost/jobs', { payload: 'MARKED', metadata: { note: 'MARKED' } }),
        api.send('POST', `/v1/jobs/${job.id}/complete`, { leaseToken: job.leaseToken, result: 'MARKED' }),
        api.send('POST', '/v1/claim', { queues: ['idle'] }),
        api.send('PUT', '/v1/schedules/lost', {
          everySeconds: 600,
          job: { queue: 'lost', payload: 'MARKED' },
        }),
        api.send('GET', '/v1/jobs'),
        api.send('GET', '/readyz'),
      ]);
      for (const { status, headers, body } of answers) {
        expect([status, body.code, headers['retry-after']]).toEqual([503, 'unavailable', expect.any(String)]);
      }
      await api.get('/healthz');
      const said = JSON.stringify([answers, logs]);
      expect(said).not.toMatch(/MARKED|select |insert |\$1/i);
      expect(said).not.toContain(job.leaseToken);

      proxy.restore();
      await until(() => api.get('/readyz'));
      expect(await api.complete(job, { result: 'MARKED' })).toMatchObject({ state: 'completed' });
    },
  );

  test('a claim waiting behind a silent LISTEN socket gets its job by the poll, and the listener reconnects', async () => {
    const proxy = await startProxy(database.url);
    const producer = await startInstance(database);
    const worker = await startInstance(database, { listenUrl: proxy.url, databaseTimeoutSeconds: 1 });
    await until(() => worker.notifications.listening);
    const claimed = worker.api.claim('quiet', { waitSeconds: 55 });
    await until(() => worker.engine.dispatcher.waiting === 1);

    // Stalled, so that not even a new listening connection can be what delivers.
    proxy.stall();
    const id = await producer.api.enqueue('quiet');
    expect(await claimed).toMatchObject([{ id }]);
    await until(() => !worker.notifications.listening);
    proxy.restore();
    await until(() => worker.notifications.listening);
  });
});

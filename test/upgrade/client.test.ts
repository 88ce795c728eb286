import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { Leasehold, Worker } from '../../src/client/index.ts';
import { randomFrom } from '../chaos/random.ts';
import { describeClusters, ownCluster } from '../deployment/servers.ts';
import { cleanUp, until } from '../support/index.ts';
import { times } from '../support/scenes.ts';
import { RELEASES, released, serve, today } from './builds.ts';
import { databaseOn } from './rollout.ts';

/** One URL that sends each request to any of the instances, and loses one answer in five. `seen` says what it did. */
async function startBalancer(instances) {
  const random = randomFrom('balancer');
  const seen = new Set();
  const server = createServer(async (request, response) => {
    const [name, { api }] = random.pick(Object.entries(instances));
    const isLost = random.chance(0.2);
    const headers = { 'idempotency-key': request.headers['idempotency-key'] };
    const answer = await api
      .send('POST', request.url, await text(request), { headers })
      .catch(() => undefined);
    seen.add(`${name} ${request.url} ${answer?.status}${isLost ? ' lost' : ''}`);
    if (isLost || !answer) request.socket.resetAndDestroy();
    else response.writeHead(answer.status).end(answer.text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

describeClusters("today's client", async () => {
  const cluster = await ownCluster();

  test.each(RELEASES)(
    'stores and runs each job once, through a URL that also leads to %s',
    async (commit) => {
      const env = { DATABASE_URL: (await databaseOn(cluster)).url };
      const instances = {
        released: await serve(await released(commit), env),
        today: await serve(today, env),
      };
      const { url, seen } = await startBalancer(instances);
      const ran = [];
      const worker = new Worker({
        client: new Leasehold({ url }),
        queues: ['mixed'],
        concurrency: 20,
        waitSeconds: 0.2,
        handler: ({ id, payload }) => void ran.push([id, payload]),
        onError() {},
      });
      const working = worker.run();
      cleanUp(() => worker.stop());

      const acknowledged = new Map();
      async function produce(producer) {
        // A client of its own, since one that has met the release stays away from the batch route for a minute.
        const client = new Leasehold({ url, retrySeconds: 200 });
        const jobs = times(8, (n) => ({ payload: `${producer}.${n}` }));
        const merged = await Promise.all(jobs.slice(0, 5).map((job) => client.enqueue('mixed', job)));
        const bulk = await client.enqueueBulk(jobs.slice(5).map((job) => ({ ...job, queue: 'mixed' })));
        for (const [n, { id }] of [...merged, ...bulk].entries()) acknowledged.set(id, jobs[n].payload);
      }
      await Promise.all(times(60, produce));
      expect(acknowledged.size).toBe(480);

      const counts = async () => (await instances.today.api.get('/v1/queues/mixed')).counts;
      await until(async () => (await counts()).completed >= acknowledged.size, { timeoutMs: 120_000 });
      await worker.stop();
      await working;
      const { jobs } = await instances.released.api.get('/v1/jobs?queue=mixed&limit=1000');
      expect(jobs).toHaveLength(acknowledged.size);
      expect(ran.toSorted()).toEqual([...acknowledged].toSorted());
      expect([...seen]).toEqual(
        expect.arrayContaining([
          'today /v1/jobs/batch 200 lost',
          'released /v1/jobs/batch 404',
          'released /v1/queues/mixed/jobs 200 lost',
          'released /v1/claim 200',
          'today /v1/claim 200',
        ]),
      );
    },
  );
});

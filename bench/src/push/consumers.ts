// The ways to have a queue's jobs handled. The handlers run in the benchmark's process, apart from the service.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Lab } from '../harness/lab.ts';
import { loadBuilt } from '../harness/product.ts';
import type { Api } from '../load/api.ts';
import type { Payload } from '../load/ledger.ts';

export const SLOTS = 64;

type Handler = (payload: Payload) => void | Promise<void>;
export type Consume = (lab: Lab, api: Api, queue: string, handle: Handler) => Promise<AsyncDisposable>;

/** The receiver parses each delivery, as a worker does a claim, and checks no signature. */
export const byPush: Consume = async (_lab, api, queue, handle) => {
  const server = createServer((request, response) => {
    let body = '';
    request.on('data', (chunk) => {
      body += chunk;
    });
    request.on('end', async () => {
      await handle(JSON.parse(body).payload);
      response.writeHead(204).end();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await api.configure(queue, { push: { url, concurrency: SLOTS } });
  return {
    async [Symbol.asyncDispose]() {
      await api.configure(queue, { reset: ['push'] });
      server.close().closeAllConnections();
    },
  };
};

export const byWorker: Consume = async (lab, { url, key }, queue, handle) => {
  const { Leasehold, Worker } = await loadBuilt(lab.options.dist, 'client/index');
  const worker = new Worker({
    client: new Leasehold({ url, key }),
    queues: [queue],
    concurrency: SLOTS,
    handler: (job) => handle(job.payload as Payload),
  });
  const running = worker.run();
  return { [Symbol.asyncDispose]: async () => void (await Promise.all([worker.stop(), running])) };
};

/** Like push, it cannot claim ahead of its slots, since the queue lets no more jobs run. */
export const byLimitedWorker: Consume = async (lab, api, queue, handle) => {
  await api.configure(queue, { concurrency: SLOTS });
  return byWorker(lab, api, queue, handle);
};

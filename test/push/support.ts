import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { cleanUp, startStack, until } from '../support/index.ts';

export const LOOPBACK = { pushAllow: ['127.0.0.0/8'] };

export const startPushStack = (settings = {}) => startStack({ ...LOOPBACK, ...settings });

async function listen(server, scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket.on('error', () => {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { url: `${scheme}://127.0.0.1:${port}`, port, sockets };
}

/** `answer` gets each response and its delivery. One that does nothing leaves the delivery hanging. */
export async function startReceiver(answer = (response, _delivery) => response.end(), tls = undefined) {
  const deliveries = [];
  async function receive(request, response) {
    const text = Buffer.concat(await request.toArray()).toString();
    const { method, url, headers } = request;
    const delivery = { method, url, headers, text, job: JSON.parse(text), response, closed: false };
    response.once('close', () => {
      delivery.closed = true;
    });
    deliveries.push(delivery);
    answer(response, delivery);
  }
  const server = tls ? createSecureServer(tls, receive) : createServer(receive);
  return {
    ...(await listen(server, tls ? 'https' : 'http')),
    deliveries,
    /** Waits for the delivery with this number, from 1. */
    nth: (number) => until(() => deliveries[number - 1]),
  };
}

export const hang = () => {};

/** For what no HTTP server would send. `answer` gets the socket whenever a request's last bytes arrive. */
export function startRawReceiver(answer) {
  return listen(
    createTcpServer((socket) => socket.on('data', (bytes) => bytes.at(-1) === 0x7d && answer(socket))),
  );
}

let queues = 0;

/** Makes a queue that pushes to `url`, and gives its name. */
export async function pushTo(api, url, push = {}, settings = {}) {
  const queue = `push-${++queues}`;
  await api.patch(`/v1/queues/${queue}`, { push: { url, ...push }, ...settings });
  return queue;
}

export const jobIn = (api, id, ...states) =>
  until(async () => {
    const job = await api.job(id);
    return states.includes(job.state) && job;
  });

/** Pushes one job that has one attempt, and gives it when it has finished. */
export async function pushOne(api, url, push = {}, job = {}) {
  const id = await api.enqueue(await pushTo(api, url, push), { maxAttempts: 1, ...job });
  return jobIn(api, id, 'completed', 'failed');
}

export const logOf = async (api, id) =>
  (await api.get(`/v1/jobs/${id}/log`)).lines.map(({ message }) => message);

export const AT_ONCE = { retry: { strategy: 'fixed', baseSeconds: 0 } };

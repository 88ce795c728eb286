import { once } from 'node:events';
import { createServer } from 'node:net';

/** A loopback port that nothing listens on. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The URL with some of its parts, such as `port` or `pathname`, replaced. */
export function urlWith(url, parts) {
  return Object.assign(new URL(url), parts).href;
}

import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { freePort, type Server, startServer } from './children.ts';

/** As durable as PostgreSQL: a write is on disk before it is acknowledged. */
export async function startRedis(folder: string): Promise<Server & { url: string }> {
  const port = await freePort();
  const dir = mkdtempSync(join(folder, 'redis-'));
  const settings = { port, dir, bind: '127.0.0.1', appendonly: 'yes', appendfsync: 'always', save: '' };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = await startServer('redis-server', flags, {
    log: join(folder, 'redis.log'),
    probe: () => {
      const socket = connect(port, '127.0.0.1');
      return once(socket, 'connect').then(() => socket.destroy());
    },
  });
  return { ...server, url: `redis://127.0.0.1:${port}` };
}

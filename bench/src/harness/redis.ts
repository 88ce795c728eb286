import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { accepts, freePort, type Server, startServer } from './children.ts';

/** As durable as PostgreSQL: a write is on disk before it is acknowledged. */
export async function startRedis(folder: string): Promise<Server & { url: string }> {
  const port = await freePort();
  const dir = mkdtempSync(join(folder, 'redis-'));
  const settings = { port, dir, bind: '127.0.0.1', appendonly: 'yes', appendfsync: 'always', save: '' };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = await startServer('redis-server', flags, {
    log: join(folder, 'redis.log'),
    probe: () => accepts(port),
  });
  return { ...server, url: `redis://127.0.0.1:${port}` };
}

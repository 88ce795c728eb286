import { join } from 'node:path';
import pg from 'pg';
import { median } from '../statistics.ts';
import { timed } from '../time.ts';
import { freePort, type Server, startServer } from './children.ts';
import { goProgram } from './go.ts';
import type { Lab } from './lab.ts';
import { queryOnce } from './postgres.ts';

export type Detour = Server & { url: string };

/** Another way to the same database, which takes longer. The proxy is in the folder `detour`. */
export async function startDetour(lab: Lab, databaseUrl: string, roundTripMs: number): Promise<Detour> {
  const url = new URL(databaseUrl);
  const target = url.port;
  url.port = String(await freePort());
  const server = await startServer(goProgram('detour'), [url.port, target, String(roundTripMs)], {
    log: join(lab.folder, 'detour.log'),
    probe: () => queryOnce(url.href, 'select'),
  });
  return { ...server, url: url.href };
}

/** The median time that an empty statement takes. */
export async function measureRoundTripMs(databaseUrl: string): Promise<number> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const times: number[] = [];
    while (times.length < 100) times.push(1000 * (await timed(() => client.query(''))));
    return median(times);
  } finally {
    await client.end();
  }
}

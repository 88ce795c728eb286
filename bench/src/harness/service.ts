import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Api } from '../load/api.ts';
import { freePort, type Server, startServer } from './children.ts';
import { createDatabase, type Sql } from './database.ts';
import { type Detour, startDetour } from './detour.ts';
import type { Lab } from './lab.ts';

export interface Service extends AsyncDisposable {
  pid: number;
  api: Api;
  sql: Sql;
  /** The service's way to its database, with `roundTripMs`. */
  detour?: Detour;
  /** One more instance on the same database. */
  startAnother(): Promise<Listening>;
}

export interface ServiceOptions {
  /** The build, if not today's. */
  dist?: string;
  /** Variables of the service that differ from their defaults. */
  settings?: Record<string, string>;
  /** Added to every round trip between the service and its database. */
  roundTripMs?: number;
}

type Listening = Server & { url: string };

async function startInstance(lab: Lab, main: string, env: Record<string, string>): Promise<Listening> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  using prober = new Api(url, 'none');
  const server = await startServer(process.execPath, [...lab.options.serviceFlags, main, 'serve'], {
    env: { ...env, PORT: String(port) },
    cwd: lab.folder,
    log: join(lab.folder, `service-${port}.log`),
    probe: () => prober.text('GET', '/readyz'),
  });
  return { ...server, url };
}

/**
 * The built service with its default settings, on a database of its own. `fill` writes to the tables before
 * the service starts.
 */
export async function startService(
  lab: Lab,
  fill?: (sql: Sql) => Promise<unknown>,
  { dist = lab.options.dist, settings, roundTripMs }: ServiceOptions = {},
): Promise<Service> {
  await using parts = new AsyncDisposableStack();
  const sql = parts.use(await createDatabase(lab.postgres));
  const main = join(dist, 'cli/main.js');
  const key = randomBytes(24).toString('hex');
  // Nothing is inherited, so that a setting in the shell cannot change the result.
  const env = { ...settings, DATABASE_URL: sql.url, LEASEHOLD_ADMIN_KEY: key };
  if (fill || roundTripMs) {
    await promisify(execFile)(process.execPath, [main, 'migrate'], { env, cwd: lab.folder });
  }
  if (fill) {
    await fill(sql);
    // Otherwise autovacuum and the checkpointer would work off the fill during the measurement.
    await sql.rows('vacuum analyze');
    await sql.rows('checkpoint');
  }
  const detour = roundTripMs ? parts.use(await startDetour(lab, sql.url, roundTripMs)) : undefined;
  if (detour) env.DATABASE_URL = detour.url;

  const start = (): Promise<Listening> => startInstance(lab, main, env);
  const { pid, url } = parts.use(await start());
  lab.services.add(pid);
  parts.defer(() => void lab.services.delete(pid));

  // A stored key, as workers have in production, and not the one from the environment.
  using admin = new Api(url, key);
  const api = parts.use(new Api(url, await admin.createKey('bench', ['admin'])));
  const kept = parts.move();
  return { pid, api, sql, detour, startAnother: start, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

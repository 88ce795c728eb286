import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Api } from '../load/api.ts';
import { freePort, startServer } from './children.ts';
import { createDatabase, type Sql } from './database.ts';
import type { Lab } from './lab.ts';

export interface Service extends AsyncDisposable {
  pid: number;
  api: Api;
  sql: Sql;
}

/**
 * The built service with its default settings, on a database of its own. `fill` writes to the tables before
 * the service starts.
 */
export async function startService(
  lab: Lab,
  fill?: (sql: Sql) => Promise<unknown>,
  dist: string = lab.options.dist,
): Promise<Service> {
  await using parts = new AsyncDisposableStack();
  const sql = parts.use(await createDatabase(lab.postgres));
  const main = join(dist, 'cli/main.js');
  const port = await freePort();
  const key = randomBytes(24).toString('hex');
  // Nothing is inherited, so that a setting in the shell cannot change the result.
  const env = { DATABASE_URL: sql.url, PORT: String(port), LEASEHOLD_ADMIN_KEY: key };
  if (fill) {
    await promisify(execFile)(process.execPath, [main, 'migrate'], { env, cwd: lab.folder });
    await fill(sql);
    // Otherwise autovacuum and the checkpointer would work off the fill during the measurement.
    await sql.rows('vacuum analyze');
    await sql.rows('checkpoint');
  }

  const url = `http://127.0.0.1:${port}`;
  const admin = new Api(url, key);
  const args = [...lab.options.serviceFlags, main, 'serve'];
  const log = join(lab.folder, `service-${port}.log`);
  const { pid } = parts.use(
    await startServer(process.execPath, args, {
      env,
      cwd: lab.folder,
      log,
      probe: () => admin.text('GET', '/readyz'),
    }),
  );
  parts.use(admin);
  lab.services.add(pid);
  parts.defer(() => void lab.services.delete(pid));

  // A stored key, as workers have in production, and not the one from the environment.
  const made = await admin.call<{ key: string }>('POST', '/v1/keys', { name: 'bench', scopes: ['admin'] });
  const api = parts.use(new Api(url, made.key));
  const kept = parts.move();
  return { pid, api, sql, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

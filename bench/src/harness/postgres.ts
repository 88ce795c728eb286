import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import pg from 'pg';
import { freePort, type Server, startServer } from './children.ts';

/** What every contender gets. Anything not named here, autovacuum included, is PostgreSQL's default. */
export const POSTGRES_SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  full_page_writes: 'on',
  shared_buffers: '2GB',
  max_wal_size: '8GB',
  maintenance_work_mem: '256MB',
  random_page_cost: '1.1',
  // 64 separate instances of a library take over 300.
  max_connections: '400',
};

export interface Postgres extends Server {
  version: string;
  url: string;
}

export async function queryOnce<Row extends object>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(text)).rows;
  } finally {
    await client.end();
  }
}

function findBinaries(): string {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((v) => join(debian, v, 'bin')),
  ];
  const found = folders.find((folder) => existsSync(join(folder, 'initdb')));
  if (!found) throw new Error('The benchmark needs the PostgreSQL server: put initdb on the PATH.');
  return found;
}

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

export async function startPostgres(folder: string): Promise<Postgres> {
  const binaries = findBinaries();
  const data = join(folder, 'postgres');
  const user = owner();
  mkdirSync(data);
  if (user) chownSync(data, user.uid, user.gid);
  const initdb = ['-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  execFileSync(join(binaries, 'initdb'), initdb, { ...user, cwd: data });

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const settings = { ...POSTGRES_SETTINGS, port, listen_addresses: '127.0.0.1', unix_socket_directories: '' };
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const server = await startServer(join(binaries, 'postgres'), ['-D', data, ...flags], {
    ...user,
    cwd: data,
    log: join(folder, 'postgres.log'),
    probe: () => queryOnce(url, 'select'),
    // The data is thrown away, so a last checkpoint would be wasted.
    stopSignal: 'SIGQUIT',
  });
  const [row] = await queryOnce<{ server_version: string }>(url, 'show server_version');
  return { ...server, url, version: row?.server_version ?? '' };
}

import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.ts';

const DEBIAN = '/usr/lib/postgresql';
const PROGRAMS = ['initdb', 'pg_ctl', 'postgres', 'pg_dump', 'pg_basebackup', 'pg_resetwal'];

/** The folder of PostgreSQL's server programs: TEST_POSTGRES_BIN, the PATH, or Debian's newest. */
export function findPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return [
    process.env.TEST_POSTGRES_BIN,
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
  ].find((folder) => folder && PROGRAMS.every((name) => existsSync(join(folder, name))));
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** A temporary folder that belongs to the servers' user. */
export function serverFolder() {
  const user = serverUser();
  const own = (path) => user.uid === undefined || chownSync(path, user.uid, user.gid);
  const path = mkdtempSync(join(tmpdir(), 'leasehold-test-'));
  own(path);
  return {
    path,
    write(name, text) {
      writeFileSync(join(path, name), text, { mode: 0o600 });
      own(join(path, name));
      return join(path, name);
    },
    remove: () => rmSync(path, { recursive: true, force: true }),
  };
}

/** A throwaway cluster on loopback: a new one, or a standby of the one at the URL `standbyOf`. */
export async function startCluster({ bin = findPostgres(), settings = {}, standbyOf = undefined } = {}) {
  const folder = serverFolder();
  const data = join(folder.path, 'data');
  const port = await freePort();
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), args, { ...serverUser(), cwd: folder.path });
  const control = (...args) => run('pg_ctl', '-D', data, '-w', '-l', join(folder.path, 'log'), ...args);
  const all = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: 'off',
    max_connections: 300,
  };
  const options = Object.entries({ ...all, ...settings }).map(([name, value]) => `-c ${name}=${value}`);

  const cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    bin,
    folder,
    data,
    /** Runs one of PostgreSQL's programs as the cluster's owner. */
    run,
    start: () => control('-o', options.join(' '), 'start'),
    /** `immediate` is a crash: the next start recovers from the write-ahead log. */
    stop: (mode = 'fast') => control('-m', mode, 'stop'),
    promote: () => control('promote'),
    async remove() {
      await cluster.stop('immediate').catch(() => {});
      folder.remove();
    },
  };
  try {
    if (standbyOf) await run('pg_basebackup', '-d', standbyOf, '-D', data, '-R', '-c', 'fast', '--no-sync');
    else
      await run(
        'initdb',
        '-D',
        data,
        '-U',
        'postgres',
        '-A',
        'trust',
        '-E',
        'UTF8',
        '--locale=C',
        '--no-sync',
      );
    await cluster.start();
  } catch (error) {
    await cluster.remove();
    throw error;
  }
  return cluster;
}

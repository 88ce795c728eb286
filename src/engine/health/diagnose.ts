import type { DiagnosticCheck, Diagnostics } from '../../contract/index.ts';
import { DatabaseError } from '../../db/database.ts';
import { readMigrations } from '../../db/migrations.ts';
import type { Engine } from '../engine.ts';
import { collectionBacklog } from '../retention/collector.ts';
import { bloatedIndexes } from './bloat.ts';
import {
  error,
  type Finding,
  judgeBloat,
  judgeCollection,
  judgeSnapshot,
  judgeVacuum,
  ok,
  warning,
} from './findings.ts';
import { oldestSnapshot, tableFigures } from './storage.ts';

const SERVER = {
  label: 'diagnose',
  text: `select split_part(current_setting('server_version'), ' ', 1) as version,
    current_setting('fsync')::boolean and current_setting('synchronous_commit') <> 'off' as durable,
    current_setting('autovacuum')::boolean and current_setting('track_counts')::boolean as autovacuum,
    array(select tag from leasehold.migrations order by tag) as migrations`,
};

interface Server {
  version: string;
  durable: boolean;
  autovacuum: boolean;
  migrations: string[];
}

/** An unreachable database is a finding here, and not a failure. */
export async function diagnose(engine: Engine): Promise<Diagnostics> {
  try {
    return { checks: await checkAll(engine) };
  } catch (thrown) {
    if (!(thrown instanceof DatabaseError && thrown.unavailable)) throw thrown;
    const advice =
      'See that PostgreSQL is running and that DATABASE_URL names the primary. The log has the cause.';
    engine.log.warn({ reason: thrown.message }, 'Diagnostics cannot reach the database');
    return { checks: [{ name: 'connection', ...error('The database does not answer.', advice) }] };
  }
}

async function checkAll({ db, changes }: Engine): Promise<DiagnosticCheck[]> {
  const [server] = (await db.query<Server>(SERVER)) as [Server];
  const embedded = db.kind === 'embedded';
  const findings: Record<string, Finding> = {
    connection: ok(`Connected to ${embedded ? 'the embedded ' : ''}PostgreSQL ${server.version}.`),
    durability: judgeDurability(server, embedded),
    migrations: judgeMigrations(server.migrations),
    listen: judgeListening(changes.listening),
    snapshots: judgeSnapshot(await oldestSnapshot(db)),
    vacuum: judgeVacuum(embedded || server.autovacuum, await tableFigures(db)),
    bloat: judgeBloat(await bloatedIndexes(db)),
    collection: judgeCollection(await collectionBacklog(db)),
  };
  return Object.entries(findings).map(([name, finding]) => ({ name, ...finding }));
}

function judgeDurability({ durable }: Server, embedded: boolean): Finding {
  const loss = 'a crash of the machine can lose jobs that were acknowledged';
  if (embedded)
    return warning(`The embedded database does not sync: ${loss}.`, 'In production, set DATABASE_URL.');
  if (durable) return ok('A commit is on disk before it is acknowledged.');
  return warning(`fsync or synchronous_commit is off: ${loss}.`, 'In production, turn both on.');
}

function judgeMigrations(applied: readonly string[]): Finding {
  const known = readMigrations().map(({ tag }) => tag);
  const unknown = applied.find((tag) => !known.includes(tag));
  const missing = known.find((tag) => !applied.includes(tag));
  if (missing) return error(`The migration ${missing} has not been applied.`, 'Run `leasehold migrate`.');
  if (unknown) {
    return warning(
      `The database has ${unknown}, which is newer than this instance.`,
      'Upgrade this instance: it would not start again.',
    );
  }
  return ok(`All ${applied.length} migrations are applied.`);
}

function judgeListening(listening: boolean): Finding {
  if (listening) return ok('Wake-ups from other instances arrive at once.');
  return warning(
    'LISTEN delivers nothing, so jobs enqueued through another instance are found by a poll, up to half a second late.',
    'Behind a pooler in transaction mode, set LEASEHOLD_LISTEN_URL to a direct connection.',
  );
}

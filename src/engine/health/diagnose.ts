import type { Diagnostics } from '../../contract/index.ts';
import { type Database, DatabaseError, type Queryable } from '../../db/database.ts';
import { isContention, isOutageOrTimeout } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { readMigrations } from '../../db/migrations/files.ts';
import { type AppliedStep, compare, readHistory } from '../../db/migrations/history.ts';
import type { Engine } from '../engine.ts';
import { judgePush } from '../push/health.ts';
import { collectionBacklog } from '../retention/collector.ts';
import { ambiguousSchedules } from '../schedules/ambiguous.ts';
import { bloatedIndexes } from './bloat.ts';
import {
  error,
  FIND_THE_LOCK,
  type Finding,
  judgeBloat,
  judgeCollection,
  judgeCommits,
  judgeMaintenance,
  judgeSchedules,
  judgeSnapshot,
  judgeVacuum,
  ok,
  warning,
} from './findings.ts';
import { OBSTACLES } from './obstacles.ts';
import { oldestSnapshot, tableFigures } from './storage.ts';

const serverSettings = sqlFunction('server_settings', 'diagnose').as<Server>();

interface Server {
  version: string;
  durable: boolean;
  autovacuum: boolean;
}

/** A database that is unreachable or cannot commit is a finding here, and not a failure. */
export async function diagnose(engine: Engine): Promise<Diagnostics> {
  const verdict = await engine.commits.verdict();
  const commits = judgeCommits(verdict);
  const maintenance = judgeMaintenance(engine.failingTasks.states());
  // Commits that wait for a standby may have taken the whole pool.
  const db = verdict === 'standby' ? engine.db.aside : impatient(engine.db);
  try {
    const { connection, ...others } = await checkDatabase(engine, db);
    const push = engine.pushHealth.size > 0 && { push: judgePush(engine.pushHealth) };
    return listed({ connection, commits, maintenance, ...others, ...push });
  } catch (thrown) {
    if (!isOutageOrTimeout(thrown)) throw thrown;
    engine.log.warn({ reason: (thrown as Error).message }, 'Diagnostics cannot reach the database');
    const connection = error(OBSTACLES.silent.cause, OBSTACLES.silent.advice);
    return listed(verdict && verdict !== 'silent' ? { connection, commits } : { connection });
  }
}

/** A table that another transaction has locked must cost neither the whole time-out nor the other checks. */
function impatient(db: Database): Queryable {
  const briefly = <Result>(work: (transaction: Queryable) => Promise<Result>): Promise<Result> =>
    db.transaction(async (transaction) => {
      await transaction.query({ label: 'diagnose', text: `set local lock_timeout = '1s'` });
      return work(transaction);
    });
  return {
    query: (statement, values) => briefly((transaction) => transaction.query(statement, values)),
    orm: (label, run) => briefly((transaction) => transaction.orm(label, run)),
  };
}

function listed(findings: Record<string, Finding>): Diagnostics {
  return { checks: Object.entries(findings).map(([name, finding]) => ({ name, ...finding })) };
}

async function checkDatabase(
  engine: Engine,
  db: Queryable,
): Promise<{ connection: Finding } & Record<string, Finding>> {
  const server = await serverSettings(db, {});
  const embedded = engine.db.kind === 'embedded';
  return {
    connection: ok(`Connected to ${embedded ? 'the embedded ' : ''}PostgreSQL ${server.version}.`),
    durability: judgeDurability(server, embedded),
    migrations: await readHistory(db).then(judgeMigrations, unchecked),
    listen: judgeListening(engine.changes.listening),
    snapshots: await oldestSnapshot(db).then(judgeSnapshot, unchecked),
    vacuum: await tableFigures(db).then(
      (tables) => judgeVacuum(embedded || server.autovacuum, tables),
      unchecked,
    ),
    bloat: await bloatedIndexes(db).then(judgeBloat, unchecked),
    collection: await collectionBacklog(db).then(judgeCollection, unchecked),
    schedules: await ambiguousSchedules(db).then(judgeSchedules, unchecked),
  };
}

/** What breaks a maintenance task, such as a lock or a revoked right, may break a check too. The others still count. */
function unchecked(thrown: unknown): Finding {
  if (!(thrown instanceof DatabaseError) || (thrown.unavailable && !thrown.obstacle)) throw thrown;
  if (isContention(thrown)) return warning('A table that the check reads is locked.', FIND_THE_LOCK);
  const detail = `The check failed: ${thrown.message}.`;
  if (thrown.obstacle) return warning(detail, OBSTACLES[thrown.obstacle].advice);
  if (thrown.timedOut) return warning(detail, 'See how busy the database is.');
  return error(detail, "See that the service's role owns all that is in the schema leasehold.");
}

function judgeDurability({ durable }: Server, embedded: boolean): Finding {
  const loss = 'a crash of the machine can lose jobs that were acknowledged';
  if (embedded)
    return warning(`The embedded database does not sync: ${loss}.`, 'In production, set DATABASE_URL.');
  if (durable) return ok('A commit is on disk before it is acknowledged.');
  return warning(`fsync or synchronous_commit is off: ${loss}.`, 'In production, turn both on.');
}

function judgeMigrations(history: readonly AppliedStep[]): Finding {
  const migrations = readMigrations();
  const { missing, unknown } = compare(migrations, history);
  if (missing[0]) {
    return error(
      `The migration ${missing[0].migration.tag} has not been applied.`,
      'Run `leasehold migrate`.',
    );
  }
  const newer = unknown.find(({ breaking }) => breaking) ?? unknown[0];
  if (newer) {
    return warning(
      `The database has ${newer.tag}, which is newer than this instance.`,
      newer.breaking
        ? 'Upgrade this instance: it would not start again.'
        : "Upgrade this instance before you use the newer release's features.",
    );
  }
  return ok(`All ${migrations.length} migrations are applied.`);
}

function judgeListening(listening: boolean): Finding {
  if (listening) return ok('Wake-ups from other instances arrive at once.');
  return warning(
    'LISTEN delivers nothing, so jobs enqueued through another instance are found by a poll, up to half a second late.',
    'Behind a pooler in transaction mode, set LEASEHOLD_LISTEN_URL to a direct connection.',
  );
}

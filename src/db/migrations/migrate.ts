import { setTimeout as pause } from 'node:timers/promises';
import { type Database, DatabaseError, type Queryable, type Statement } from '../database.ts';
import { isContention, isOutageOrTimeout, SetupError } from '../errors.ts';
import { beginSchemaChange, keepOpenDuring } from '../schema-change.ts';
import { codeOf, type Migration, type Step } from './files.ts';
import { assertUsable, compare, createHistory, readHistory, record } from './history.ts';
import { changeIndex, indexChangeOf } from './indexes.ts';

const statement = (text: string): Statement => ({ label: 'migrate', text, slow: true });

/** Calls queue up behind a step that waits for a table. This is less than any of them is willing to wait. */
const LOCK_TIMEOUT = '200ms';
/** Longer than `deadlock_timeout` usually is, after which an autovacuum gives way. */
const VACUUM_TIMEOUT = '2s';
/** After giving way, so that calls are held up for a small share of the time. */
const REST_MS = 1000;
/** While another instance is migrating. */
const POLL_MS = 100;
/** A step that has taken this long says what it is waiting for, and again at the longer interval. */
const FIRST_REPORT_MS = 3000;
const REPORT_EVERY_MS = 30_000;

/**
 * The first release waits for this lock when it starts, with a snapshot open. An index build waits for open
 * snapshots, so it has a lock of its own, or the two would wait for each other.
 */
const LOCKS = { tables: 'leasehold.migrations', indexes: 'leasehold.index_builds' };
const TRY_LOCK = statement('select pg_try_advisory_xact_lock(hashtextextended($1, 0)) as locked');

const OLDEST_HOLDER = statement(`select pid from pg_locks join pg_stat_activity using (pid)
  where relation = to_regclass($1) and datname = current_database() and granted and pid <> pg_backend_pid()
    and usesysid is not null
  order by xact_start nulls first limit 1`);

type Attempt = 'applied' | 'applied by another' | 'held by another' | { readonly waitsFor: string };

/**
 * Applies what is missing, a step at a time, while other instances go on serving. It keeps trying a step that
 * cannot get its lock, and tells `report` of any long wait. Gives the tags that this call applied steps of.
 */
export async function migrate(
  db: Database,
  migrations: readonly Migration[],
  report: (message: string) => void = () => {},
): Promise<string[]> {
  const applied = new Set<string>();
  for (let step = await nextStep(db, migrations); step !== undefined; step = await nextStep(db, migrations)) {
    if (await seeThrough(db, migrations, step, report)) applied.add(step.migration.tag);
  }
  return [...applied];
}

/** Returns when the step has been applied. False if another instance did it. */
async function seeThrough(
  db: Database,
  migrations: readonly Migration[],
  step: Step,
  report: (message: string) => void,
): Promise<boolean> {
  let status = indexChangeOf(step)
    ? 'is changing an index, which also waits for transactions that were open in the database'
    : 'is under way';
  const tell = (): void => {
    report(`Migration ${step.migration.tag} ${status}.`);
    timer = setTimeout(tell, REPORT_EVERY_MS);
  };
  let timer = setTimeout(tell, FIRST_REPORT_MS);
  try {
    for (;;) {
      const attempt = await db.transaction((transaction) => tryStep(db, transaction, migrations, step));
      if (attempt === 'applied' || attempt === 'applied by another') return attempt === 'applied';
      if (attempt === 'held by another') {
        status = 'is being applied by another instance';
        await pause(POLL_MS);
      } else status = `waits for ${attempt.waitsFor}. It keeps trying, and lets other calls pass`;
    }
  } finally {
    clearTimeout(timer);
  }
}

async function nextStep(db: Queryable, migrations: readonly Migration[]): Promise<Step | undefined> {
  const comparison = compare(migrations, await readHistory(db));
  assertUsable(comparison);
  return comparison.missing[0];
}

async function tryStep(
  db: Database,
  transaction: Queryable,
  migrations: readonly Migration[],
  step: Step,
): Promise<Attempt> {
  const index = indexChangeOf(step);
  const [lock] = await transaction.query<{ locked: boolean }>(TRY_LOCK, [
    index ? LOCKS.indexes : LOCKS.tables,
  ]);
  if (!lock?.locked) return 'held by another';
  const next = await nextStep(transaction, migrations);
  if (next?.migration !== step.migration || next.number !== step.number) return 'applied by another';

  await beginSchemaChange(transaction);
  await createHistory(transaction);
  await transaction.query(statement('savepoint step'));
  for (const code of step.statements.map(codeOf)) {
    const table = /^alter table (?:only )?("?leasehold"?\."?\w+"?)/i.exec(code)?.[1];
    try {
      if (!index) await runImpatiently(transaction, code, table);
      else if (!(await changeIndex(db, transaction, index))) return await giveWay(transaction, index.table);
    } catch (error) {
      if (isContention(error)) return giveWay(transaction, table ?? index?.table);
      if (!(error instanceof DatabaseError) || isOutageOrTimeout(error)) throw error;
      const { tag } = step.migration;
      throw new SetupError(`Migration ${tag} failed at "${code.split('\n')[0]}": ${error.message}.`);
    }
  }
  await record(transaction, step);
  return 'applied';
}

async function runImpatiently(transaction: Queryable, code: string, table?: string): Promise<void> {
  // A vacuum would outlast every short wait. Waiting for this weaker lock ends it, and holds up no call.
  const endVacuum = `set local lock_timeout = '${VACUUM_TIMEOUT}'; lock table ${table} in share update exclusive mode;`;
  await transaction.query(statement(`${table ? endVacuum : ''} set local lock_timeout = '${LOCK_TIMEOUT}'`));
  await transaction.query(statement(code));
}

/** It rests with the migration's lock held, or the other new instances would take turns at the table. */
async function giveWay(transaction: Queryable, table: string | undefined): Promise<Attempt> {
  await transaction.query(statement('rollback to savepoint step'));
  const [holder] = table ? await transaction.query<{ pid: number }>(OLDEST_HOLDER, [table]) : [];
  await keepOpenDuring(transaction, () => pause(REST_MS));
  if (table === undefined) return { waitsFor: 'a lock' };
  const by = holder ? `, which the session with pid ${holder.pid} is using` : '';
  return { waitsFor: `${table.replaceAll('"', '')}${by}` };
}

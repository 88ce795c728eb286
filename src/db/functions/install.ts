// Each build's functions stand beside those of other builds for as long as any instance may be using them.
// These times are the server's own, and not `leasehold.now()`: they are about processes, not jobs.
import { and, desc, eq, getTableColumns, not, sql } from 'drizzle-orm';
import type { Database, Queryable, Statement } from '../database.ts';
import { SetupError } from '../errors.ts';
import { beginSchemaChange } from '../schema-change.ts';
import { builds } from '../tables/builds.ts';
import type { Build } from './build.ts';

const statement = (text: string): Statement => ({ label: 'install_functions', text, slow: true });

/** Not the migrations' lock, so that an instance can restart while a later build is still migrating. */
const LOCK = statement(`select pg_advisory_xact_lock(hashtextextended('leasehold.builds', 0))`);

const OBJECTS = statement(`select
    coalesce(array_agg(oid::regprocedure::text), '{}') as functions,
    coalesce(bool_and(has_function_privilege(oid, 'execute')), true) as callable,
    array(
      select oid::regtype::text from pg_type
      where typnamespace = 'leasehold'::regnamespace and typname ~ $1 and typtype = 'c'
    ) as types
  from pg_proc where pronamespace = 'leasehold'::regnamespace and proname ~ $1`);

interface Objects {
  readonly functions: string[];
  readonly callable: boolean;
  readonly types: string[];
}

const NOW = sql`now()`;
const RUNNING = sql<boolean>`${builds.seenAt} > now() - interval '2 minutes'`;
/** Long enough for an instance that was cut off to come back, and for a rollback to find its functions. */
const GONE = and(sql`${builds.seenAt} < now() - interval '1 day'`, not(builds.servesEnqueue));

/**
 * Notes that this build is running, and installs its functions if they are missing. True if it did install them.
 * An instance calls it when it starts, and again every few seconds.
 */
export async function checkIn(db: Database, build: Build): Promise<boolean> {
  if ((await noteRunning(db, build)) === 'in place') return false;
  return changingBuilds(db, async (transaction) => {
    // Again, since another instance may have done the work while this one waited for the lock.
    const missing = (await noteRunning(transaction, build)) === 'missing';
    if (missing) await installFunctions(transaction, build);
    if ((await noteRunning(transaction, build)) === 'should serve enqueue')
      await pointEnqueueAt(transaction, build);
    return missing;
  });
}

/** Drops the functions of the builds that have gone, and gives their ids. */
export async function dropGoneBuilds(db: Database): Promise<string[]> {
  const gone = await db.orm('list_builds', (orm) => orm.select({ id: builds.id }).from(builds).where(GONE));
  if (gone.length === 0) return [];
  return changingBuilds(db, async (transaction) => {
    const dropped = await transaction.orm('drop_builds', (orm) => orm.delete(builds).where(GONE).returning());
    for (const { id } of dropped) await dropFunctions(transaction, id);
    return dropped.map(({ id }) => id);
  });
}

/** For when another role has installed the functions. Without this, the first sign would be a failed call. */
export async function assertCallable(db: Queryable, { id }: Build): Promise<void> {
  if ((await objectsOf(db, id)).callable) return;
  throw new SetupError(
    'This role may not call the functions in the schema leasehold. Connect as the role that owns its tables.',
  );
}

function changingBuilds<Result>(
  db: Database,
  work: (transaction: Queryable) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (transaction) => {
    await beginSchemaChange(transaction);
    await transaction.query(LOCK);
    return work(transaction);
  });
}

/** The latest build that is running serves `leasehold.enqueue`, so that SQL callers have every option. */
async function noteRunning(
  db: Queryable,
  { id, migrations }: Build,
): Promise<'missing' | 'should serve enqueue' | 'in place'> {
  const latestFirst = await db.orm('check_in', async (orm) => {
    const known = sql`greatest(${builds.migrations}, ${migrations})`;
    await orm.update(builds).set({ seenAt: NOW, migrations: known }).where(eq(builds.id, id));
    return orm
      .select({ ...getTableColumns(builds), running: RUNNING })
      .from(builds)
      .orderBy(desc(builds.migrations), desc(builds.installedAt));
  });
  if (!latestFirst.some((build) => build.id === id)) return 'missing';
  const latest = latestFirst.find(({ running }) => running);
  return latest?.id === id && !latest.servesEnqueue ? 'should serve enqueue' : 'in place';
}

async function installFunctions(transaction: Queryable, { id, migrations, ownSql }: Build): Promise<void> {
  // In case only its row was lost.
  await dropFunctions(transaction, id);
  await transaction.query(statement(`set local check_function_bodies = off;\n${ownSql}`));
  // PostgreSQL lets every role call a new function.
  const { functions } = await objectsOf(transaction, id);
  await transaction.query(statement(`revoke execute on function ${functions.join()} from public`));
  await transaction.orm('add_build', (orm) => orm.insert(builds).values({ id, migrations }));
}

async function pointEnqueueAt(transaction: Queryable, { id, publicSql }: Build): Promise<void> {
  await transaction.query(statement(publicSql));
  await transaction.orm('hand_over_enqueue', async (orm) => {
    // An application may be in the middle of a call, so the build that served it counts as just used.
    await orm.update(builds).set({ servesEnqueue: false, seenAt: NOW }).where(eq(builds.servesEnqueue, true));
    await orm.update(builds).set({ servesEnqueue: true }).where(eq(builds.id, id));
  });
}

async function dropFunctions(transaction: Queryable, id: string): Promise<void> {
  const { functions, types } = await objectsOf(transaction, id);
  if (functions.length > 0) await transaction.query(statement(`drop function ${functions.join()}`));
  if (types.length > 0) await transaction.query(statement(`drop type ${types.join()}`));
}

async function objectsOf(db: Queryable, id: string): Promise<Objects> {
  const [objects] = await db.query<Objects>(OBJECTS, [`_${id}$`]);
  return objects as Objects;
}

// Each build's functions stand beside those of other builds for as long as any instance may be using them.
// These times are the server's own, and not `leasehold.now()`: they are about processes, not jobs.
import { desc, eq, getTableColumns, sql } from 'drizzle-orm';
import type { Database, Queryable, Statement } from '../database.ts';
import { beginSchemaChange } from '../schema-change.ts';
import { builds } from '../tables/builds.ts';
import type { Build } from './build.ts';

const statement = (text: string): Statement => ({ label: 'install_functions', text, slow: true });

/** Not the migrations' lock, so that an instance can restart while a later build is still migrating. */
const LOCK = statement(`select pg_advisory_xact_lock(hashtextextended('leasehold.builds', 0))`);

const OBJECTS = statement(`select
  array(
    select oid::regprocedure::text from pg_proc where pronamespace = 'leasehold'::regnamespace and proname ~ $1
  ) as functions,
  array(
    select oid::regtype::text from pg_type
    where typnamespace = 'leasehold'::regnamespace and typname ~ $1 and typtype = 'c'
  ) as types`);

const NOW = sql`now()`;
/** Long enough for an instance that was cut off to come back, and for a rollback to find its functions. */
const UNUSED = sql<boolean>`${builds.seenAt} < now() - interval '1 day'`;

export interface CheckIn {
  /** The build's functions were missing, and this call made them. */
  readonly installed: boolean;
  /** The builds whose functions it dropped. */
  readonly dropped: string[];
}

interface Chores {
  readonly install: boolean;
  /** The latest build in use serves `leasehold.enqueue`, so that SQL callers have every option. */
  readonly takeOverEnqueue: boolean;
  readonly drop: string[];
}

/**
 * Notes that this build is in use, installs its functions if they are missing, and drops those of builds that
 * have gone. An instance does it when it starts, and again every few seconds.
 */
export async function checkIn(db: Database, build: Build): Promise<CheckIn> {
  const { install, takeOverEnqueue, drop } = await choresOf(db, build);
  if (!install && !takeOverEnqueue && drop.length === 0) return { installed: false, dropped: [] };

  return db.transaction(async (transaction) => {
    await beginSchemaChange(transaction);
    await transaction.query(LOCK);
    // Again, since another instance may have done them while this one waited for the lock.
    const installed = (await choresOf(transaction, build)).install;
    if (installed) await installFunctions(transaction, build);
    const chores = await choresOf(transaction, build);
    if (chores.takeOverEnqueue) await pointEnqueueAt(transaction, build);
    for (const id of chores.drop) await dropFunctions(transaction, id);
    return { installed, dropped: chores.drop };
  });
}

async function choresOf(db: Queryable, { id, migrations }: Build): Promise<Chores> {
  await db.orm('check_in', (orm) =>
    orm
      .update(builds)
      .set({ seenAt: NOW, migrations: sql`greatest(${builds.migrations}, ${migrations})` })
      .where(eq(builds.id, id)),
  );
  const latestFirst = await db.orm('list_builds', (orm) =>
    orm
      .select({ ...getTableColumns(builds), unused: UNUSED })
      .from(builds)
      .orderBy(desc(builds.migrations), desc(builds.installedAt)),
  );
  const latest = latestFirst.find(({ unused }) => !unused);
  return {
    install: !latestFirst.some((build) => build.id === id),
    takeOverEnqueue: latest?.id === id && !latest.servesEnqueue,
    drop: latestFirst.filter((build) => build.unused && !build.servesEnqueue).map((build) => build.id),
  };
}

async function installFunctions(transaction: Queryable, { id, migrations, ownSql }: Build): Promise<void> {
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
  await transaction.orm('drop_build', (orm) => orm.delete(builds).where(eq(builds.id, id)));
  const { functions, types } = await objectsOf(transaction, id);
  if (functions.length > 0) await transaction.query(statement(`drop function ${functions.join()}`));
  if (types.length > 0) await transaction.query(statement(`drop type ${types.join()}`));
}

async function objectsOf(db: Queryable, id: string): Promise<{ functions: string[]; types: string[] }> {
  const [objects] = await db.query<{ functions: string[]; types: string[] }>(OBJECTS, [`_${id}$`]);
  return objects ?? { functions: [], types: [] };
}

import { type Database, DatabaseError, type Queryable, type Statement } from './database.ts';
import { BREAKPOINT, type Migration } from './migrations.ts';
import { SetupError } from './setup-error.ts';

const statement = (text: string): Statement => ({ label: 'migrate', text, slow: true });

/** Held by the transaction and not the session, so that it works through a pooler. */
const LOCK = statement(`set local statement_timeout = 0;
  select pg_advisory_xact_lock(hashtextextended('leasehold.migrations', 0))`);

/** Read first, because even IF NOT EXISTS needs the right to create. */
const EXISTING = statement(`select
  exists (select from pg_namespace where nspname = 'leasehold') as schema,
  exists (select from pg_tables where schemaname = 'leasehold' and tablename = 'migrations') as "table"`);

const CREATE_SCHEMA = statement('create schema leasehold');
const CREATE_TABLE = statement(`create table leasehold.migrations (
  tag text collate "C" primary key, hash text not null, applied_at timestamptz not null default now())`);
const APPLIED = statement('select tag, hash from leasehold.migrations order by tag');
const RECORD = statement('insert into leasehold.migrations (tag, hash) values ($1, $2)');

/** Applies what is missing, all or nothing, and returns the tags that this call applied. */
export function migrate(db: Database, migrations: readonly Migration[]): Promise<string[]> {
  return db.transaction(async (transaction) => {
    await transaction.query(LOCK);
    const [existing] = await transaction.query<{ schema: boolean; table: boolean }>(EXISTING);
    if (!existing?.schema) await transaction.query(CREATE_SCHEMA);
    if (!existing?.table) await transaction.query(CREATE_TABLE);

    const applied = await transaction.query<Omit<Migration, 'text'>>(APPLIED);
    for (const [index, { tag, hash }] of applied.entries()) {
      if (index >= migrations.length) {
        throw new SetupError(`The database is newer than this Leasehold (it has ${tag}). Upgrade Leasehold.`);
      }
      if (migrations[index]?.hash !== hash) {
        throw new SetupError(`The database was set up by another build of Leasehold: its ${tag} differs.`);
      }
    }

    const missing = migrations.slice(applied.length);
    for (const migration of missing) await apply(transaction, migration);
    return missing.map(({ tag }) => tag);
  });
}

async function apply(transaction: Queryable, { tag, text, hash }: Migration): Promise<void> {
  for (const step of text.split(BREAKPOINT)) {
    try {
      await transaction.query(statement(step));
    } catch (error) {
      if (!(error instanceof DatabaseError) || error.unavailable) throw error;
      throw new SetupError(`Migration ${tag} failed at "${step.trim().split('\n')[0]}": ${error.message}.`);
    }
  }
  await transaction.query(RECORD, [tag, hash]);
}

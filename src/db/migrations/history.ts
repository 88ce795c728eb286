// Which migrations a database has. They are recorded in two tables, because every release, from the first on,
// refuses to start when `migrations` has a row that it does not know. So only breaking migrations go there.
// The others go to `migration_steps`, where an unknown row stops nobody.
import type { Queryable, Statement } from '../database.ts';
import { SetupError } from '../errors.ts';
import { type Migration, type Step, stepsOf } from './files.ts';

const statement = (text: string): Statement => ({ label: 'migrate', text });

const EXISTING = statement(`select
  exists (select from pg_namespace where nspname = 'leasehold') as schema,
  array(select tablename::text from pg_tables where schemaname = 'leasehold') as tables`);

const TABLES = {
  migrations: {
    columns: 'tag text collate "C" primary key, hash text not null',
    read: 'select tag, hash, 1 as step, true as breaking from leasehold.migrations',
  },
  migration_steps: {
    columns: 'tag text collate "C", step integer, primary key (tag, step), hash text not null',
    read: 'select tag, hash, step, false as breaking from leasehold.migration_steps',
  },
};

const RECORD_MIGRATION = statement('insert into leasehold.migrations (tag, hash) values ($1, $2)');
const RECORD_STEP = statement('insert into leasehold.migration_steps (tag, hash, step) values ($1, $2, $3)');

export interface AppliedStep {
  readonly tag: string;
  readonly hash: string;
  readonly step: number;
  readonly breaking: boolean;
}

async function existing(db: Queryable): Promise<{ schema: boolean; tables: string[] }> {
  const [found] = await db.query<{ schema: boolean; tables: string[] }>(EXISTING);
  return found ?? { schema: false, tables: [] };
}

/** It looks before it creates, because even IF NOT EXISTS needs the right to create. */
export async function createHistory(transaction: Queryable): Promise<void> {
  const { schema, tables } = await existing(transaction);
  if (!schema) await transaction.query(statement('create schema leasehold'));
  for (const [name, { columns }] of Object.entries(TABLES)) {
    if (tables.includes(name)) continue;
    await transaction.query(
      statement(`create table leasehold.${name} (${columns}, applied_at timestamptz not null default now())`),
    );
  }
}

export async function readHistory(db: Queryable): Promise<AppliedStep[]> {
  const { tables } = await existing(db);
  const reads = Object.entries(TABLES).flatMap(([name, { read }]) => (tables.includes(name) ? [read] : []));
  if (reads.length === 0) return [];
  return db.query<AppliedStep>(statement(`${reads.join(' union all ')} order by tag, step`));
}

export async function record(transaction: Queryable, { migration, number, hash }: Step): Promise<void> {
  const { tag, breaking } = migration;
  if (breaking) await transaction.query(RECORD_MIGRATION, [tag, hash]);
  else await transaction.query(RECORD_STEP, [tag, hash, number]);
}

export interface Comparison {
  /** What this build has yet to apply, in order. */
  readonly missing: Step[];
  /** What another build has applied, and this one does not know. */
  readonly unknown: AppliedStep[];
}

export function compare(migrations: readonly Migration[], history: readonly AppliedStep[]): Comparison {
  const steps = migrations.flatMap(stepsOf);
  const same = (own: Step, { tag, step, hash }: AppliedStep): boolean =>
    own.migration.tag === tag && own.number === step && own.hash === hash;
  return {
    missing: steps.filter((own) => !history.some((applied) => same(own, applied))),
    unknown: history.filter((applied) => !steps.some((own) => same(own, applied))),
  };
}

/** Unknown migrations are fine if they all came after this build's own, and none of them is breaking. */
export function assertUsable({ missing, unknown }: Comparison): void {
  const [first] = unknown;
  if (first !== undefined && missing.length > 0) {
    throw new SetupError(`The database was set up by another build of Leasehold: its ${first.tag} differs.`);
  }
  const barrier = unknown.find(({ breaking }) => breaking);
  if (barrier !== undefined) {
    throw new SetupError(
      `The database is newer than this Leasehold (it has ${barrier.tag}). Upgrade Leasehold.`,
    );
  }
}

import type { Database, Queryable, Statement } from './database.ts';
import { SetupError } from './errors.ts';

const statement = (text: string): Statement => ({ label: 'copy', text, slow: true });

/** The rest describe one cluster's transactions or the schema itself, and the target has its own. */
const TABLES = statement(`select format('leasehold.%I', relname) as name from pg_class
  where relnamespace = 'leasehold'::regnamespace and relkind = 'r'
    and relname not in ('migrations', 'migration_steps', 'builds', 'service', 'news', 'count_horizon')
  order by 1`);

/** With the source's stamp, the target knows that it is a copy, and skips the ids that the source may yet issue. */
const SEQUENCES = ['leasehold.numbers', 'leasehold.numbers_stamp', 'leasehold.row_numbers'];

/** Read in runs of this many rows: each may hold a large payload. */
const BATCH = 25;

/** Copies every job and setting into a database of the same version that has none, all or nothing. */
export function copyDatabase(source: Database, target: Database): Promise<number> {
  return source.transaction((from) =>
    target.transaction(async (to) => {
      await to.query(
        statement('set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0'),
      );
      const tables = (await to.query<{ name: string }>(TABLES)).map(({ name }) => name);
      await to.query(statement(`lock table ${tables.join(', ')} in exclusive mode`));
      for (const table of tables) await assertEmpty(to, table);

      let jobs = 0;
      for (const table of tables) {
        const rows = await copyTable(from, to, table);
        if (table === 'leasehold.jobs') jobs = rows;
      }
      for (const sequence of SEQUENCES) await copySequence(from, to, sequence);
      await copyInstallation(from, to);
      await to.query(statement('delete from leasehold.count_horizon'));
      return jobs;
    }),
  );
}

async function assertEmpty(target: Queryable, table: string): Promise<void> {
  if ((await target.query(statement(`select from ${table} limit 1`))).length === 0) return;
  throw new SetupError(`The target is already in use (${table} has rows). Copy into a new database.`);
}

async function copySequence(from: Queryable, to: Queryable, sequence: string): Promise<void> {
  const [value] = await from.query<{ last: string }>(statement(`select last_value as last from ${sequence}`));
  await to.query(statement(`select setval('${sequence}', $1)`), [value?.last]);
}

/** So that the jobs keep their SQS message ids and webhook ids. */
async function copyInstallation(from: Queryable, to: Queryable): Promise<void> {
  const [row] = await from.query<{ id: string }>(
    statement('select installation as id from leasehold.service'),
  );
  await to.query(statement('update leasehold.service set installation = $1'), [row?.id]);
}

async function copyTable(from: Queryable, to: Queryable, table: string): Promise<number> {
  const insert = statement(`insert into ${table} select * from unnest($1::text[]::${table}[])`);
  await from.query(statement(`declare source no scroll cursor for select t::text as row from ${table} t`));
  for (let count = 0; ; ) {
    const batch = await from.query<{ row: string }>(statement(`fetch ${BATCH} from source`));
    if (batch.length === 0) {
      await from.query(statement('close source'));
      return count;
    }
    await to.query(insert, [batch.map(({ row }) => row)]);
    count += batch.length;
  }
}

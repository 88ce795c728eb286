import type { Sql } from '../harness/database.ts';

const INDEXES = `
  select
    case when k.oid is null then format('drop index %s', i.indexrelid::regclass)
      else format('alter table %s drop constraint %I', i.indrelid::regclass, k.conname) end as drop,
    case when k.oid is null then pg_get_indexdef(i.indexrelid)
      else format('alter table %s add constraint %I %s', i.indrelid::regclass, k.conname, pg_get_constraintdef(k.oid))
      end as create
  from pg_index i left join pg_constraint k on k.conindid = i.indexrelid
  where i.indrelid = $1::regclass`;

/** Building an index afterwards is quicker than keeping it up row by row. */
export async function insertUnindexed(
  sql: Sql,
  table: string,
  insert: string,
  values: unknown[],
): Promise<void> {
  const indexes = await sql.rows<{ drop: string; create: string }>(INDEXES, [table]);
  const client = await sql.pool.connect();
  try {
    await client.query(['begin', ...indexes.map((index) => index.drop)].join(';'));
    await client.query(`insert into ${table} ${insert}`, values);
    await client.query([...indexes.map((index) => index.create), 'commit'].join(';'));
  } finally {
    client.release(true);
  }
}

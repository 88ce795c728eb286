import { expect, test } from 'vitest';
import { createDatabase } from '../support/index.ts';

// Under a publication PostgreSQL refuses to update or delete without one. `replica identity full` is no
// substitute: a subscriber cannot compare `json`.
test('every table has a primary key as its replica identity', async () => {
  const { sql } = await createDatabase();
  const tables = await sql(`select relname::text as name,
      relreplident = 'd' and exists (select from pg_index where indrelid = c.oid and indisprimary) as keyed
    from pg_class c where relnamespace = 'leasehold'::regnamespace and relkind = 'r'`);
  expect(tables).toContainEqual({ name: 'news', keyed: true });
  expect(tables.filter(({ keyed }) => !keyed)).toEqual([]);
});

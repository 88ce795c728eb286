import type { Queryable } from '../../src/db/database.ts';

const DROP = {
  label: 'drop_first_release',
  text: `do $$ begin
    execute (
      select 'drop function ' || string_agg(oid::regprocedure::text, ', ') from pg_proc
      where pronamespace = 'leasehold'::regnamespace and proname !~ '_[0-9a-f]{8}$' and proname not in ('now', 'enqueue')
        and prorettype <> 'trigger'::regtype
    );
    drop type leasehold.listed_job;
  end $$`,
};

/**
 * For checks and tests. The first release's functions have the plain names that the sources use, so a call of a
 * function that no longer exists, or one that was not renamed, would otherwise run theirs unnoticed.
 */
export async function dropFirstReleaseFunctions(db: Queryable): Promise<void> {
  await db.query(DROP);
}

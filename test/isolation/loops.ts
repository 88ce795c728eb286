import { tasksFor } from '../../src/maintenance/tasks.ts';

/** One of an instance's maintenance tasks, new, to be run a batch at a time. */
export const taskOf = ({ engine }, name) =>
  tasksFor(engine, { retention: true }).find((task) => task.name === name);

/** Moves the clock on, and runs no maintenance for it. */
export async function advanceAlone({ database, clock }, seconds) {
  const services = [...database.services];
  database.services.clear();
  await clock.advance(seconds);
  for (const service of services) database.services.add(service);
}

/** Runs a statement of PL/pgSQL before each change to a row of `table` that meets the condition. Gives the way to end that. */
export async function beforeEvery({ sql }, change, table, condition, statement) {
  await sql(`create function leasehold.trouble() returns trigger language plpgsql
    as $$ begin ${statement}; return coalesce(new, old); end $$;
    create trigger trouble before ${change} on leasehold.${table}
    for each row when (${condition}) execute function leasehold.trouble()`);
  return () => sql('drop function leasehold.trouble cascade');
}

export async function statesOf({ sql }, ids) {
  const rows = await sql(
    `select coalesce(l.state, o.state) as state from unnest($1::bigint[]) with ordinality as job (id, n)
    left join leasehold.live_jobs l using (id) left join leasehold.outcomes o on o.job_id = job.id order by n`,
    [ids.flat()],
  );
  return rows.map(({ state }) => state);
}

import { expect } from 'vitest';
import { thisBuild } from '../../src/db/functions/build.ts';

/** Each query finds rows that must not exist, whatever the test did. */
const VIOLATIONS = {
  'a job is either unfinished or finished': `
    select id, j.id is not null as job, l.id is not null as live, o.id is not null as finished
    from leasehold.jobs j
    full join leasehold.live_jobs l using (id)
    full join (select job_id as id from leasehold.outcomes) o using (id)
    where j.id is null or (l.id is null) = (o.id is null)`,
  'the counts of each queue match its jobs': `
    select queue, state, counted.jobs as counted, stored.jobs as stored
    from (select queue collate "C", state collate "C", jobs from leasehold.job_counts(null)) counted
    full join (
      select queue, state, count(*) as jobs
      from (select queue, state from leasehold.live_jobs union all select queue, state from leasehold.outcomes) job
      group by 1, 2
    ) stored using (queue, state)
    where coalesce(counted.jobs, 0) <> coalesce(stored.jobs, 0)`,
};

export async function checkInvariants(sql) {
  for (const [rule, query] of Object.entries(VIOLATIONS)) {
    expect(await sql(thisBuild().rename(`${query} limit 10`)), `After the tests, ${rule}`).toEqual([]);
  }
}

import { thisBuild } from '../../src/db/functions/build.ts';
import { sqlOnce } from '../support/server.ts';

/** Rewrites one of the service's functions in the database under test. */
async function rewrite(url, name, pattern, replacement) {
  const [{ text }] = await sqlOnce(url, 'select pg_get_functiondef($1::regproc) as text', [
    `leasehold.${name}_${thisBuild().id}`,
  ]);
  if (!pattern.test(text)) throw new Error(`Cannot plant the bug: leasehold.${name} has no ${pattern}`);
  await sqlOnce(url, text.replace(pattern, replacement));
}

const tamper = (url, event, table, body) =>
  sqlOnce(
    url,
    `create function public.tamper() returns trigger language plpgsql as $$ begin ${body} end $$;
    create trigger tamper before ${event} on leasehold.${table} for each row execute function public.tamper()`,
  );

/** Bugs that the checker must catch, each with the `rule` that it breaks and a small run that shows it. */
export const PLANTS = {
  'ignored-token': {
    rule: 'one live lease',
    run: { queueKinds: ['single'], faults: 0, topUps: 90 },
    apply: (url) => rewrite(url, 'holds_lease', /lease_token = token/, 'true'),
  },
  'unlocked-limit': {
    rule: 'concurrency',
    run: { queueKinds: ['limited'], faults: 0, topUps: 14 },
    async apply(url) {
      await rewrite(url, 'lock_for_claim', /pg_advisory_xact_lock\(/, 'num_nulls(');
      // Harmless under the lock. Without it, this turns a rare race into a common one.
      await rewrite(url, 'record_starts', /\bbegin\b/, 'begin perform pg_sleep(0.05);');
    },
  },
  'lossy-finish': {
    rule: 'nothing lost',
    run: { queueKinds: ['bulk'], jobs: 500, faults: 0 },
    apply: (url) =>
      tamper(
        url,
        'insert',
        'outcomes',
        `if new.job_id % 50 > 0 then return new; end if;
        delete from leasehold.jobs where id = new.job_id;
        return null;`,
      ),
  },
  'early-dependants': {
    rule: 'dependencies',
    run: { queueKinds: ['flows'], faults: 0, topUps: 5 },
    apply: (url) => rewrite(url, 'review_dependants', /and d\.open\b/, 'and false'),
  },
  'repeated-tick': {
    rule: 'one job per tick',
    run: { queueKinds: ['ticks'], faults: 0 },
    apply: (url) =>
      tamper(
        url,
        'update',
        'schedules',
        'new.next_run_at := coalesce(old.next_run_at, new.next_run_at); return new;',
      ),
  },
  'asynchronous-standby': {
    rule: 'nothing lost',
    run: {
      queueKinds: ['bulk', 'single'],
      jobs: 1000,
      topUps: 10,
      faults: 1,
      faultKinds: ['failover'],
      synchronous: false,
    },
  },
};

import { sqlOnce } from '../support/server.ts';
import { ignoreLimitsIn, rewrite, shareLock, tamper } from './planting.ts';
import { PUSH_PLANTS } from './push-plants.ts';
import { SQS_PLANTS } from './sqs-plants.ts';
import { STEP_PLANTS } from './step-plants.ts';

/** Bugs that the checker must catch, each with the `rules` that it breaks and a small run that shows it. */
export const PLANTS = {
  'ignored-token': {
    rules: ['one live lease'],
    run: { queueKinds: ['single'], faults: 0, topUps: 90 },
    apply: (url) => rewrite(url, 'holds_lease', /lease_token = token/, 'true'),
  },
  'unlocked-limit': {
    rules: ['concurrency'],
    run: { queueKinds: ['limited'], faults: 0, topUps: 14 },
    async apply(url) {
      await rewrite(url, 'lock_for_claim', /pg_try_advisory_xact_lock\(/, '0 = num_nulls(');
      // Harmless under the lock. Without it, this turns a rare race into a common one.
      await rewrite(url, 'record_starts', /\bbegin\b/, 'begin perform pg_sleep(0.05);');
    },
  },
  'unwritten-receipt': {
    rules: ['one job per key', 'first answer'],
    run: { queueKinds: ['awaited-limited', 'awaited-rated', 'awaited-ordered'], faults: 0, topUps: 15 },
    apply: (url) => rewrite(url, 'take_receipts', /\bbegin\b/, 'begin return null;'),
  },
  'unlimited-hand-over': {
    rules: ['concurrency', 'rate limit', 'order'],
    run: { queueKinds: ['awaited-limited', 'awaited-rated', 'awaited-ordered'], faults: 0, topUps: 30 },
    apply: (url) => ignoreLimitsIn(url, 'enqueue_and_lease'),
  },
  'unlimited-claim': {
    rules: ['concurrency', 'rate limit'],
    run: { queueKinds: ['limited', 'rated'], faults: 0, topUps: 4 },
    apply: (url) => ignoreLimitsIn(url, 'complete_and_lease'),
  },
  'lossy-finish': {
    rules: ['nothing lost'],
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
    rules: ['dependencies'],
    run: { queueKinds: ['flows'], faults: 0, topUps: 5 },
    apply: (url) => rewrite(url, 'review_dependants', /and d\.open\b/, 'and false'),
  },
  'repeated-tick': {
    rules: ['one job per tick'],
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
    rules: ['nothing lost'],
    run: {
      queueKinds: ['bulk', 'single'],
      jobs: 1000,
      topUps: 10,
      faults: 1,
      faultKinds: ['failover'],
      synchronous: false,
    },
  },
  'late-promotion': {
    rules: ['order'],
    run: { queueKinds: ['timed'], faults: 0, topUps: 4 },
    apply: (url) =>
      tamper(
        url,
        'insert',
        'live_jobs',
        `if new.state = 'scheduled' then new.run_at := new.run_at + random() * interval '1 s'; end if; return new;`,
      ),
  },
  'unheard-cancel': {
    rules: ['cancel'],
    run: { queueKinds: ['meddled'], faults: 0, topUps: 5 },
    apply: (url) => tamper(url, 'update', 'live_jobs', 'new.cancel_requested := false; return new;'),
  },
  'idle-retry': {
    rules: ['retry'],
    run: { queueKinds: ['meddled'], faults: 0, topUps: 12 },
    apply: (url) => tamper(url, 'delete', 'outcomes', 'return null;'),
  },
  'eager-successor': {
    rules: ['unique key'],
    run: { queueKinds: ['unique'], faults: 0, topUps: 15 },
    apply: (url) => tamper(url, 'insert', 'dependencies', 'return null;'),
  },
  'stale-payload': {
    rules: ['replace'],
    run: { queueKinds: ['unique'], faults: 0, topUps: 15 },
    apply: (url) => tamper(url, 'update', 'jobs', 'new.payload := old.payload; return new;'),
  },
  'ignored-cost': {
    rules: ['cost'],
    run: { queueKinds: ['costly'], faults: 0, topUps: 3 },
    apply: (url) => tamper(url, 'insert', 'live_jobs', 'new.cost := 1; return new;'),
  },
  'endless-pass-over': {
    rules: ['costly job starts'],
    run: { queueKinds: ['costly'], faults: 0, topUps: 40 },
    apply: (url) => tamper(url, 'update', 'live_jobs', 'new.passed_over_at := null; return new;'),
  },
  'forgotten-wait': {
    rules: ['backoff'],
    run: { queueKinds: ['failing'], faults: 0, topUps: 6 },
    apply: (url) => tamper(url, 'insert or update', 'groups', 'new.blocked_until := null; return new;'),
  },
  'forgotten-probe': {
    rules: ['one probe'],
    run: { queueKinds: ['failing'], faults: 0, topUps: 6 },
    apply: (url) => tamper(url, 'insert or update', 'groups', 'new.probing := false; return new;'),
  },
  'hasty-collector': {
    rules: ['retention'],
    run: { queueKinds: ['fleeting'], faults: 0, topUps: 3 },
    apply: (url) =>
      tamper(
        url,
        'insert',
        'outcomes',
        `new.retained_from := new.retained_from - interval '3 s'; return new;`,
      ),
  },
  'collected-while-needed': {
    rules: ['retention'],
    run: { queueKinds: ['fleeting'], faults: 0, topUps: 5 },
    apply: (url) => rewrite(url, 'needed_jobs', /\bbegin\b/, 'begin return;'),
  },
  'own-transaction': {
    rules: ['transactions'],
    run: { queueKinds: ['held'], faults: 0, topUps: 1 },
    apply: (url) =>
      sqlOnce(
        url,
        `create extension dblink;
        alter function leasehold.enqueue(text, text, text) rename to enqueue_here;
        create function leasehold.enqueue(queue text, payload text, options text) returns text language sql as $$
          select id from dblink('${url}', format('select leasehold.enqueue_here(%L, %L, %L)', queue, payload, options))
            as elsewhere (id text)
        $$`,
      ),
  },
  'locked-enqueues': {
    rules: ['prompt calls'],
    run: { queueKinds: ['held', 'bystander'], faults: 0, topUps: 4 },
    apply: (url) => shareLock(url, 'insert', 'jobs', 'true'),
  },
  'locked-upkeep': {
    rules: ['prompt reclaims', 'prompt due jobs', 'prompt dependants'],
    run: { queueKinds: ['held', 'bystander'], faults: 0, topUps: 4 },
    apply: (url) =>
      shareLock(
        url,
        'update',
        'live_jobs',
        `new.state <> old.state and (old.state in ('scheduled', 'waiting') or old.lease_expires_at < clock_timestamp())`,
      ),
  },
  ...STEP_PLANTS,
  ...SQS_PLANTS,
  ...PUSH_PLANTS,
  'late-expiry': {
    rules: ['expiry'],
    run: { queueKinds: ['expiring'], faults: 0, topUps: 8 },
    apply: (url) =>
      tamper(url, 'insert', 'live_jobs', `new.expires_at := new.expires_at + interval '1 s'; return new;`),
  },
  'repeated-notice': {
    rules: ['one notice per finish'],
    run: { queueKinds: ['expiring'], faults: 0, topUps: 2 },
    apply: (url) => rewrite(url, 'enqueue_on_finish', /perform leasehold\.add_jobs.*;/, '$& $&'),
  },
  'unshared-limit': {
    rules: ['shared concurrency', 'shared rate limit'],
    run: { queueKinds: ['shared'], faults: 0, topUps: 8 },
    async apply(url) {
      const alone = `jsonb_populate_record(s, jsonb_build_object('queues', array[q.name]))`;
      await rewrite(url, 'limit_gates', /(free_slots\w*\()s,/, `$1${alone},`);
      await tamper(url, 'insert', 'starts', `if new.queue ^@ '@' then return null; end if; return new;`);
    },
  },
};

/**
 * Starting a run takes longer than most scenes. So bugs share one where none of them can break another's rules. Those
 * that show only while jobs start quickly have no busy company.
 */
const TOGETHER = [
  ['endless-pass-over', 'repeated-tick'],
  [
    'ignored-cost',
    'forgotten-probe',
    'stale-payload',
    'unconsumed-signal',
    'untold-parent',
    'repeated-notice',
  ],
  ['early-dependants', 'unwritten-receipt', 'rewritten-step', 'dropped-signal', 'late-expiry'],
  ['own-transaction', 'unshared-limit'],
  ['unheard-cancel', 'eager-successor'],
  ['undeleted-message', 'forgotten-deduplication'],
  ['late-redrive', 'unordered-fifo'],
  ['unlimited-push', 'dropped-answer'],
];

/** The names of the bugs in each run. */
export const RUNS = [
  ...TOGETHER,
  ...Object.keys(PLANTS)
    .filter((name) => !TOGETHER.flat().includes(name))
    .map((name) => [name]),
];

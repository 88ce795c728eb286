import { beforeAll, describe, expect, test } from 'vitest';
import { UNRESTRICTED } from '../../src/engine/access.ts';
import { getActivity } from '../../src/engine/counts/activity.ts';
import { rollUpCounts } from '../../src/engine/counts/counts.ts';
import { listJobs } from '../../src/engine/listing/list.ts';
import { listQueues } from '../../src/engine/queues/get.ts';
import { Collector } from '../../src/engine/retention/collector.ts';
import { RecordCollector } from '../../src/engine/retention/records.ts';
import { QueueLabels } from '../../src/metrics/queue-labels.ts';
import { freezeStatistics, measureReads, seedJobs } from '../operating/seed.ts';
import { describePostgres, startStack } from '../support/index.ts';
import { times } from '../support/scenes.ts';

const QUEUES = 10_000;
const DAY = 86_400;

/** Each queue has a ready, a scheduled and a completed job, settings, a group and a chart. Ids do not follow names. */
const SEED = `
  create temporary table seeds on commit drop as
  select row_number() over (order by md5(n || state)) as id, 'q' || lpad(n::text, 5, '0') as queue, state,
    case when n % 1000 = 0 then 'rare' end as type
  from generate_series(1, ${QUEUES}) n, unnest(array['ready', 'scheduled', 'completed']) state;
  insert into leasehold.jobs (id, created_at, cost, max_attempts, priority, queue, group_name, type)
  select id, now(), 1, 20, 0, queue, '', type from seeds;
  insert into leasehold.live_jobs (id, position, run_at, cost, max_attempts, input_bytes, priority, state, queue, group_name, type)
  select id, id, now() + case state when 'ready' then interval '0' else '1 year' end, 1, 20, 0, 0, state, queue, '', type
  from seeds where state <> 'completed';
  insert into leasehold.outcomes (job_id, run_at, finished_at, retained_from, attempt, max_attempts, cancel_requested,
    state, ending, queue, group_name, type)
  select id, now(), now(), now(), 1, 20, false, state, 'complete', queue, '', type from seeds where state = 'completed';
  insert into leasehold.queue_counts (queue, state, jobs, changed_at) select queue, state, 1, now() - interval '2 hours' from seeds;
  insert into leasehold.collection_marks (queue, state, mark, swept_at)
  select queue, state, '-infinity', now() - interval '1 hour' from seeds where state = 'completed';
  insert into leasehold.queues (name) select distinct queue from seeds;
  insert into leasehold.groups (queue, name, changed_at) select distinct queue, 'g', now() from seeds;
  insert into leasehold.activity
  select date_bin('1 minute', now(), 'epoch') - interval '80 minutes', 1, 1, 1, 0, 1, 0, 0, 0, 0, 60, name from leasehold.queues;
  select setval('leasehold.numbers', ${3 * QUEUES})`;

describePostgres('with 10,000 idle queues', async () => {
  const { api, db, sql } = await startStack({ steered: true, invariants: false });
  const reads = (work) =>
    measureReads(db, (transaction) => work({ db: transaction, readyFloors: new Map() }));

  beforeAll(async () => {
    await freezeStatistics(sql);
    await db.transaction((transaction) => transaction.query({ label: 'test', text: SEED }));
  });

  describe.each(['stale', 'fresh'])('and %s statistics', (statistics) => {
    if (statistics === 'fresh') beforeAll(() => sql('analyze'));

    test.each([
      ['jobs', Collector, 1],
      ['records', RecordCollector, 4],
    ])('a step of collecting %s looks at a few of them', async (_, Kind, expected) => {
      let statements = 0;
      let target = db;
      const collector = new Kind({ query: (...call) => ++statements && target.query(...call) });
      while (await collector.step());
      statements = 0;
      const { value: more, rows } = await measureReads(db, (transaction) => {
        target = transaction;
        return collector.step();
      });
      expect({ more, statements }).toEqual({ more: false, statements: expected });
      expect(rows).toBeLessThan(QUEUES / 3);
    });

    test('a page of queues, and the chart of all, read only what they show', async () => {
      const page = await reads((engine) => listQueues(engine, UNRESTRICTED, {}));
      expect(page.value.queues).toHaveLength(50);
      expect(page.value.queues[0]).toMatchObject({ name: 'q00001', counts: { ready: 1, completed: 1 } });
      expect(page.rows).toBeLessThan(1000);
      expect((await reads((engine) => getActivity(engine, UNRESTRICTED, {}))).rows).toBeLessThan(100);
    });

    test.each(['ready', 'scheduled', 'completed'])(
      'a page of %s jobs takes one probe of each',
      async (state) => {
        const { value, rows } = await reads((engine) => listJobs(engine, UNRESTRICTED, { state }));
        const newest = await sql(
          `select id from leasehold.live_jobs where state = $1
        union all select job_id from leasehold.outcomes where state = $1 order by 1 desc limit 50`,
          [state],
        );
        expect(value.jobs.map(({ id }) => id)).toEqual(newest.map(({ id }) => id));
        // Its count, and its newest job.
        expect(rows).toBeLessThan(2 * QUEUES + 1000);
      },
    );
  });

  test.each([
    [{ state: 'ready', type: 'rare' }, null, 10],
    [{ state: 'completed', type: 'rare', finishedAfter: '2000-01-01T00:00:00Z' }, null, 10],
    [{ state: 'completed', finishedAfter: '2999-01-01T00:00:00Z' }, null, 0],
    [{}, '^(q000.*)$', 3 * 99],
  ])('paging through %j within %s gives every job once, in few calls', async (filter, reach, count) => {
    const ids = [];
    let [cursor, calls] = [undefined, 0];
    do {
      const page = await listJobs({ db }, { reach }, { ...filter, cursor });
      ids.push(...page.jobs.map(({ id }) => Number(id)));
      cursor = page.nextCursor;
      calls++;
    } while (cursor);
    expect(ids).toEqual([...new Set(ids)].sort((a, b) => b - a));
    expect(ids).toHaveLength(count);
    expect(calls).toBeLessThan(8);
  });

  test('ready jobs too many to sort are listed from the newest', async () => {
    const { value, rows } = await reads((engine) => listJobs(engine, UNRESTRICTED, { state: 'ready' }, 1000));
    expect(value.jobs).toHaveLength(50);
    expect(rows).toBeLessThan(QUEUES + 1000);
  });

  test('the metrics are bounded, add up, and name the queues that alerts look for', async () => {
    await seedJobs(sql, { queue: 'z-ageing', state: 'ready', count: 1, ageSeconds: 3600 });
    await seedJobs(sql, { queue: 'z-uncollected', state: 'completed', count: 1, ageSeconds: 2 * DAY });
    await seedJobs(sql, { queue: 'z-quiet', state: 'completed', count: 1 });
    await api.patch('/v1/queues/z-paused', { paused: true });
    await api.enqueue('z-paused');
    await rollUpCounts(db);

    const text = await api.get('/metrics');
    expect(text.length).toBeLessThan(700_000);
    expect(text).toMatch(/^leasehold_oldest_ready_seconds\{queue="z-ageing"\} 36\d\d/m);
    expect(text).toMatch(/^leasehold_collection_lag_seconds\{queue="z-uncollected"\} 86\d{3}/m);
    expect(text).toContain('leasehold_queue_paused{queue="z-paused"} 1');
    expect(text).toContain('leasehold_jobs{queue="z-paused",state="ready"} 1');
    expect(text).toContain(`leasehold_queues_omitted ${QUEUES + 4 - 1000}`);
    expect(text).not.toContain('z-quiet');
    const ready = [...text.matchAll(/^leasehold_jobs\{.*"ready"\} (\d+)/gm)];
    expect(ready.reduce((sum, [, jobs]) => sum + Number(jobs), 0)).toBe(QUEUES + 2);
  });

  test('the collector comes round to the last of them', async () => {
    await seedJobs(sql, { queue: 'z-last', state: 'completed', count: 1, ageSeconds: 2 * DAY });
    await sql(`insert into leasehold.groups (queue, name, changed_at) values ('z-last', 'g', '2000-01-01')`);
    await rollUpCounts(db);
    for (const collector of [new Collector(db), new RecordCollector(db)]) while (await collector.step());
    expect(
      await sql(`select from leasehold.jobs where queue = 'z-last'
        union all select from leasehold.groups where queue = 'z-last'`),
    ).toEqual([]);
  });
});

test("an instance's series are bounded, keep room for failing queues, and change hands when idle", () => {
  const labels = new QueueLabels();
  const given = times(QUEUES, (n) => labels.of(`q${n}`));
  expect(new Set(given).size).toBe(1001);
  expect([labels.of('late'), labels.of('late', true), labels.of('late')]).toEqual([
    '(other)',
    'late',
    'late',
  ]);
  expect(labels.prune(undefined, 0).size).toBe(1002);

  labels.of('q0');
  labels.of('waiting');
  expect(labels.prune(undefined, 3_600_000)).toEqual(new Set(['q0', '(other)']));
  expect(labels.of('waiting')).toBe('waiting');
  // With room for all, only a deleted queue loses its series.
  expect(labels.prune(new Set(['q0']), 7_200_000)).toEqual(new Set(['q0', '(other)']));
});

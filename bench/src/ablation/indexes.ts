import { setTimeout as sleep } from 'node:timers/promises';
import type { Table } from '../cases/case.ts';
import { fillFinished, fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import { type StatementTotals, statementsDuring, walBytes } from '../harness/observe.ts';
import { type Service, startService } from '../harness/service.ts';
import { Api } from '../load/api.ts';
import { drain, stock } from '../load/drain.ts';
import { formatNumber } from '../report/format.ts';
import { median } from '../statistics.ts';
import { timed } from '../time.ts';
import { Tour } from './tour.ts';

const TIME_OUT_MS = 8000;
/** Long enough for reclaim, promotion and collection to have had a turn. */
const SHORTEST_MS = 1500;

interface Index {
  name: string;
  definition: string;
  rows: number;
}

interface Trial {
  /** Of plain jobs, enqueued and drained. */
  rate: number;
  walPerJob: number;
  statements: Map<string, StatementTotals>;
}

/** Unique indexes stay, since guarantees rest on them. */
const INDEXES = `
  select i.indexrelid::regclass::text as name, pg_get_indexdef(i.indexrelid) as definition,
    greatest(t.reltuples, 0) as rows
  from pg_index i join pg_class t on t.oid = i.indrelid
  where t.relnamespace = 'leasehold'::regnamespace and not i.indisunique order by 1`;

async function seed(lab: Lab): Promise<Service> {
  const service = await startService(lab, async (sql) => {
    await fillFinished(sql, { queue: 'kept', count: lab.count(200_000), groups: 100 });
    await fillLive(sql, { queue: 'kept', count: lab.count(50_000), groups: 100 });
    await fillLive(sql, { queue: 'kept', count: lab.count(30_000), groups: 100 }, 'scheduled');
  });
  const { id } = await service.api.enqueue('kept', { delaySeconds: 86_400 });
  await stock(service.api, 'kept', lab.count(20_000), (n) => ({ idempotencyKey: `${n}`, dependsOn: [id] }));
  await service.sql.rows('vacuum analyze');
  return service;
}

function slowedMost({ statements }: Trial, baselines: Trial[]): (string | number)[] {
  const mean = ({ seconds, calls }: StatementTotals): number => (1000 * seconds) / calls;
  const changes = [...statements].flatMap(([label, totals]) => {
    const usual = baselines.flatMap((trial) => trial.statements.get(label) ?? []).map(mean);
    if (usual.length === 0) return [];
    // Measured from the slowest baseline and padded, so that jitter in a quick statement does not win.
    return [
      { label, from: median(usual), to: mean(totals), excess: mean(totals) / (Math.max(...usual) + 2) },
    ];
  });
  const [worst] = changes.sort((a, b) => b.excess - a.excess);
  if (!worst || worst.excess < 1.5) return ['none', ''];
  return [worst.label, `${formatNumber(worst.from)} to ${formatNumber(worst.to)}`];
}

export async function ablateIndexes(lab: Lab): Promise<Table> {
  await using service = await seed(lab);
  const { sql } = service;
  let cutShort = 0;
  let api = new Api(service.api.url, service.api.key);
  let tour = await new Tour(api, cutShort).prepare();

  async function run(name: string): Promise<Trial> {
    const [caller, { plain }, features] = [api, tour.queues, tour.features.bind(tour)];
    const jobs = lab.count(8000);
    let [rate, walPerJob] = [0, 0];
    const statements = await statementsDuring(caller, async () => {
      const shortest = sleep(1000 * lab.seconds(SHORTEST_MS / 1000));
      const wal = await walBytes(sql);
      rate = await lab.measure(
        name,
        async () => jobs / (await timed(async () => drain(caller, plain, await stock(caller, plain, jobs)))),
      );
      walPerJob = ((await walBytes(sql)) - wal) / jobs;
      await features();
      await shortest;
    });
    return { rate, walPerJob, statements };
  }

  async function trial(name: string): Promise<Trial | undefined> {
    await sql.rows('vacuum leasehold.live_jobs, leasehold.jobs, leasehold.outcomes');
    const timer = setTimeout(() => api.close(), TIME_OUT_MS);
    try {
      return await run(name);
    } catch (error) {
      if (!api.closed) throw error;
      await sql.rows(`select pg_cancel_backend(pid) from pg_stat_activity
        where datname = current_database() and state = 'active' and pid <> pg_backend_pid()`);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  const indexes = await sql.rows<Index>(INDEXES);
  const baselines: Trial[] = [];
  const trials = new Map<Index, Trial | undefined>();
  await run('warm-up');
  for (const [n, index] of indexes.entries()) {
    if (n % 5 === 0) baselines.push((await trial('with every index')) ?? fail());
    await sql.rows(`drop index ${index.name}`);
    trials.set(index, await trial(`without ${index.name}`));
    await sql.rows(index.definition);
    if (api.closed) {
      api = new Api(api.url, api.key);
      tour = await new Tour(api, ++cutShort).prepare();
    }
  }
  api.close();

  const range = (pick: (trial: Trial) => number): string =>
    [Math.min, Math.max].map((end) => formatNumber(end(...baselines.map(pick)))).join(' to ');
  return {
    title: 'Without each index',
    columns: [
      'Dropped',
      'Rows in its table',
      'Plain jobs/s',
      'WAL bytes a plain job',
      'Statement slowed most',
      'Its mean, ms',
    ],
    rows: [
      [`none, ${baselines.length} runs`, '', range((t) => t.rate), range((t) => t.walPerJob), '', ''],
      ...[...trials].map(([{ name, rows }, result]) => [
        name.replace('leasehold.', ''),
        rows,
        ...(result
          ? [result.rate, result.walPerJob, ...slowedMost(result, baselines)]
          : ['', '', `timed out after ${TIME_OUT_MS / 1000} s`, '']),
      ]),
    ],
  };
}

function fail(): never {
  throw new Error('The tour timed out with every index in place.');
}

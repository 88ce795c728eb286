import type { Table } from '../cases/case.ts';
import { fillFinished, fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import type { StatementTotals } from '../harness/observe.ts';
import { type Service, startService } from '../harness/service.ts';
import { stock } from '../load/drain.ts';
import { formatNumber } from '../report/format.ts';
import { median, spread } from '../statistics.ts';
import { timed } from '../time.ts';
import { type Trial, Trials } from './trials.ts';

interface Index {
  name: string;
  definition: string;
  rows: number;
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
  using runner = new Trials(lab, service);
  async function baseline(name: string): Promise<Trial> {
    const trial = await runner.run(name, 60);
    if (!trial) throw new Error('The traffic timed out with every index in place.');
    return trial;
  }
  const tidy = (): Promise<unknown> =>
    sql.rows('vacuum leasehold.live_jobs, leasehold.jobs, leasehold.outcomes');

  const timeOut = Math.ceil(Math.max(6, 2 * (await timed(() => baseline('warm-up')))));
  const baselines: Trial[] = [];
  const trials = new Map<Index, Trial | undefined>();
  for (const [n, index] of (await sql.rows<Index>(INDEXES)).entries()) {
    if (n % 5 === 0) baselines.push(await tidy().then(() => baseline('with every index')));
    await tidy();
    await sql.rows(`drop index ${index.name}`);
    trials.set(index, await runner.run(`without ${index.name}`, timeOut));
    await sql.rows(index.definition);
  }

  return {
    title: 'Without each index',
    columns: [
      'Dropped',
      'Rows in its table',
      'WAL bytes a plain job',
      'Statement slowed most',
      'Its mean, ms',
    ],
    rows: [
      [`none, ${baselines.length} runs`, '', spread(baselines.map((trial) => trial.walPerJob)), '', ''],
      ...[...trials].map(([{ name, rows }, result]) => [
        name.replace('leasehold.', ''),
        rows,
        ...(result
          ? [result.walPerJob, ...slowedMost(result, baselines)]
          : ['', `timed out after ${timeOut} s`, '']),
      ]),
    ],
  };
}

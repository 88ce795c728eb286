import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { freePort, startChild, startServer } from '../harness/children.ts';
import { createDatabase } from '../harness/database.ts';
import type { Lab } from '../harness/lab.ts';
import { startRedis } from '../harness/redis.ts';
import { startService } from '../harness/service.ts';
import { cpuSeconds, familyCpuSeconds, startMeters } from '../harness/usage.ts';
import { Api } from '../load/api.ts';
import { Ledger } from '../load/ledger.ts';
import { median } from '../statistics.ts';
import { during, inParallel, timed } from '../time.ts';
import { type Assignment, CALLERS, type Progress, QUEUE, WORKLOADS, type Workload } from './contender.ts';

export const RIVER_FOLDER = join(import.meta.dirname, '../../river');
const ONE_JOB_SECONDS = 2;

export interface Entrant {
  name: string;
  /** The file in this folder that drives it. */
  module: string;
  /** The build of Leasehold that serves it, if not today's. */
  dist?: string;
  redis?: boolean;
  /** As in the assignment. Slower contenders get fewer, so that each run takes a few seconds. */
  jobs?: number;
  singleJobs?: number;
  workloads?: Workload[];
}

export type Scores = Partial<Record<Workload, number[]>>;

export function buildRiver(): void {
  execFileSync('go', ['build', '-o', 'river', '.'], { cwd: RIVER_FOLDER, stdio: 'inherit' });
}

async function emptyRouteTurn(lab: Lab, name: string): Promise<Scores> {
  const port = await freePort();
  using api = new Api(`http://127.0.0.1:${port}`, 'none');
  const job = { payload: new Ledger().next() };
  await using _server = await startServer(process.execPath, [join(import.meta.dirname, 'empty-route.ts')], {
    env: { PORT: String(port) },
    log: join(lab.folder, 'empty-route.log'),
    probe: () => api.enqueue(QUEUE, job),
  });
  async function rate(seconds: number): Promise<number> {
    let calls = 0;
    const running = during(lab.seconds(seconds));
    const took = await timed(() =>
      inParallel(CALLERS, async () => {
        for (; running(); calls++) await api.enqueue(QUEUE, job);
      }),
    );
    return calls / took;
  }
  await rate(1.5);
  return { enqueue: [await lab.measure(`${name}: enqueue`, () => rate(1))] };
}

/** Gives one contender a fresh database, and runs its process through the workloads. */
export async function takeTurn(lab: Lab, entrant: Entrant): Promise<Scores> {
  const asked = lab.options.workloads;
  const workloads = (entrant.workloads ?? WORKLOADS).filter((workload) => asked?.includes(workload) ?? true);
  if (workloads.length === 0) return {};
  if (entrant.module === 'empty-route') return emptyRouteTurn(lab, entrant.name);

  await using parts = new AsyncDisposableStack();
  const service =
    entrant.module === 'leasehold'
      ? parts.use(await startService(lab, undefined, { dist: entrant.dist }))
      : undefined;
  const redis = entrant.redis ? parts.use(await startRedis(lab.folder)) : undefined;
  const sql = service?.sql ?? parts.use(await createDatabase(lab.postgres));
  const assignment: Assignment = {
    contender: entrant.name,
    databaseUrl: sql.url,
    serverUrl: service?.api.url ?? redis?.url ?? '',
    key: service?.api.key ?? '',
    dist: lab.options.dist,
    workloads,
    jobs: lab.count(entrant.jobs ?? 100_000),
    singleJobs: lab.count(entrant.singleJobs ?? 0),
    seconds: lab.seconds(ONE_JOB_SECONDS),
    samples: lab.count(150),
    tune: lab.options.tune,
  };
  const inGo = entrant.module === 'river';
  const args = inGo ? [] : [join(import.meta.dirname, 'process.ts'), entrant.module];
  const command = inGo ? join(RIVER_FOLDER, 'river') : process.execPath;
  const child = startChild(command, [...args, JSON.stringify(assignment)], {
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 180_000,
  });
  const closed = once(child, 'close');

  const meters = { ...lab.meters(), client: () => cpuSeconds(child.pid as number) };
  if (redis) Object.assign(meters, { database: () => familyCpuSeconds(redis.pid) });
  const scores: Scores = {};
  let read = startMeters(meters);
  for await (const line of createInterface(child.stdout as Readable)) {
    const { workload, values }: Progress = JSON.parse(line);
    if (!values) read = startMeters(meters);
    else if (workloads.includes(workload)) {
      scores[workload] = values;
      lab.record(`${entrant.name}: ${workload}`, median(values), read());
    }
  }
  const [code, signal] = await closed;
  if (code !== 0) throw new Error(`${entrant.name} ended with ${signal ?? `exit code ${code}`}.`);
  return scores;
}

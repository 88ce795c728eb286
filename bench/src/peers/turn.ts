import { createDatabase } from '../harness/database.ts';
import { measureRoundTripMs, startDetour } from '../harness/detour.ts';
import type { Lab } from '../harness/lab.ts';
import { startRedis } from '../harness/redis.ts';
import { startService } from '../harness/service.ts';
import { leastDisturbed } from '../harness/stolen-time.ts';
import { cpuSeconds, familyCpuSeconds, startMeters } from '../harness/usage.ts';
import { median } from '../statistics.ts';
import type { Outcome, Step, Workload } from './contender.ts';
import { type Program, startPlayer } from './player.ts';

/** With fewer, a round's p99 would be one of its few slowest samples. */
const FEWEST_PICK_UPS = 400;
/** Of a timed run's length. The warm-up opens the connections, lets the JIT compile, and shows the rate. */
const WARM_UP_SHARE = 1 / 8;

/** Before a pick-up, every contender must have gone back to waiting: time for its last calls and their trips. */
const idleMs = (roundTripMs: number): number => 8 + 4 * Math.ceil(roundTripMs);

/** What is the same for all entrants of a case. */
export interface Conditions {
  /** Added to every round trip to PostgreSQL. */
  roundTripMs?: number;
  /** Of the library or the client. Default 1. */
  instances?: number;
  /** Replaces the size of each library's pool. Leasehold's service keeps its default. */
  pool?: number;
}

export interface Entrant extends Program {
  name: string;
  /** What it needs beside a database. */
  server?: 'leasehold' | 'redis';
  /** The build of Leasehold's service and client, if not today's. */
  dist?: string;
  /** Whether it has a setting that leases jobs before a slot is free. */
  fetchesAhead?: boolean;
}

/** For each workload its rate or all its pick-up times, and with a detour the milliseconds of a round trip. */
export type Scores = Partial<Record<Workload | 'roundTrip', number[]>>;

/** Gives one contender a fresh database, and runs its process through the workloads. */
export async function takeTurn(
  lab: Lab,
  entrant: Entrant,
  workloads: Workload[],
  { roundTripMs = 0, instances = 1, pool }: Conditions = {},
): Promise<Scores> {
  if (workloads.length === 0) return {};
  const { dist = lab.options.dist, server } = entrant;
  await using parts = new AsyncDisposableStack();
  const service =
    server === 'leasehold' ? parts.use(await startService(lab, undefined, { dist, roundTripMs })) : undefined;
  const redis = server === 'redis' ? parts.use(await startRedis(lab.folder)) : undefined;
  const sql = service?.sql ?? parts.use(await createDatabase(lab.postgres));
  const detour =
    service?.detour ?? (roundTripMs ? parts.use(await startDetour(lab, sql.url, roundTripMs)) : undefined);
  const scores: Scores = detour ? { roundTrip: [await measureRoundTripMs(detour.url)] } : {};
  const player = parts.use(
    startPlayer(entrant, {
      databaseUrl: detour?.url ?? sql.url,
      serverUrl: service?.api.url ?? redis?.url ?? '',
      key: service?.api.key ?? '',
      dist,
      instances,
      idleMs: idleMs(roundTripMs),
      tune: pool ? { pool, ...lab.options.tune } : lab.options.tune,
    }),
  );
  const meters = { ...lab.meters(), client: () => familyCpuSeconds(player.pid) };
  if (detour) Object.assign(meters, { proxy: () => cpuSeconds(detour.pid) });
  if (redis) Object.assign(meters, { database: () => familyCpuSeconds(redis.pid) });

  async function metered(step: Step): Promise<Outcome & { used: Record<string, number> }> {
    const read = startMeters(meters);
    const outcome = await player.take(step);
    return { ...outcome, used: { ...read(), elapsed: outcome.seconds } };
  }

  async function run(name: Workload, share: number): ReturnType<typeof metered> {
    const seconds = share * lab.runSeconds;
    if (name === 'latency') return metered({ name, seconds, jobs: lab.count(share * FEWEST_PICK_UPS) });
    if (name === 'enqueue' || name === 'bulk') {
      await sql.rows('vacuum analyze');
      return metered({ name, seconds });
    }
    return lab.pace(`${entrant.name}: ${name}`).lasting(seconds, async (jobs) => {
      await player.take({ name: 'stock', jobs });
      await sql.rows('vacuum analyze');
      return metered({ name });
    });
  }

  for (const workload of workloads) {
    await run(workload, WARM_UP_SHARE);
    const { jobs, seconds, pickUpMs, used } = await leastDisturbed(() => run(workload, 1));
    const values = pickUpMs ?? [jobs / seconds];
    scores[workload] = values;
    lab.record(`${entrant.name}: ${workload}`, median(values), used);
  }
  return scores;
}

import { createDatabase } from '../harness/database.ts';
import { measureRoundTripMs, startDetour } from '../harness/detour.ts';
import type { Lab } from '../harness/lab.ts';
import { startRedis } from '../harness/redis.ts';
import { startService } from '../harness/service.ts';
import { cpuSeconds, familyCpuSeconds, startMeters } from '../harness/usage.ts';
import type { Outcome, Step } from './contender.ts';
import { type Program, startPlayer } from './player.ts';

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

export interface Metered extends Outcome {
  /** In seconds, by who used them. */
  used: Record<string, number>;
}

/** One contender's process, with a fresh database and whatever server it needs. */
export interface Seat extends AsyncDisposable {
  name: string;
  /** With a detour, in milliseconds. */
  roundTrip: number | undefined;
  take(step: Step): Promise<Metered>;
  vacuum(): Promise<unknown>;
}

export async function takeSeat(
  lab: Lab,
  entrant: Entrant,
  { roundTripMs = 0, instances = 1, pool }: Conditions = {},
): Promise<Seat> {
  const { dist = lab.options.dist, server } = entrant;
  await using parts = new AsyncDisposableStack();
  const service =
    server === 'leasehold' ? parts.use(await startService(lab, undefined, { dist, roundTripMs })) : undefined;
  const redis = server === 'redis' ? parts.use(await startRedis(lab.folder)) : undefined;
  const sql = service?.sql ?? parts.use(await createDatabase(lab.postgres));
  const detour =
    service?.detour ?? (roundTripMs ? parts.use(await startDetour(lab, sql.url, roundTripMs)) : undefined);
  const roundTrip = detour && (await measureRoundTripMs(detour.url));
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
  if (service) Object.assign(meters, { service: () => cpuSeconds(service.pid) });
  if (detour) Object.assign(meters, { proxy: () => cpuSeconds(detour.pid) });
  if (redis) Object.assign(meters, { database: () => familyCpuSeconds(redis.pid) });

  const kept = parts.move();
  return {
    name: entrant.name,
    roundTrip,
    async take(step) {
      const read = startMeters(meters);
      const outcome = await player.take(step);
      return { ...outcome, used: { ...read(), elapsed: outcome.seconds } };
    },
    vacuum: () => sql.rows('vacuum analyze'),
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}

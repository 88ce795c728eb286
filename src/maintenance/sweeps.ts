// The tasks that scan an index by time, for what has become due.
import type { JobState } from '../contract/index.ts';
import { sqlFunction } from '../db/functions/call.ts';
import { announceEnded } from '../engine/leases/batches.ts';
import type { TaskFactory } from './runner.ts';

const reclaimJobs = sqlFunction('reclaim_jobs', 'reclaim').as<{
  upto: string;
  queues: string[] | null;
  states: JobState[] | null;
  ranSeconds: number[] | null;
  related: boolean | null;
}>();
const promoteJobs = sqlFunction('promote_jobs', 'promote').as<{ upto: string; jobs: number }>();
const trimOldStarts = sqlFunction('trim_starts').as<Scanned>();

const JOBS_PER_BATCH = 1000;
const STARTS_PER_BATCH = 5000;

/** How far a batch looked, and whether it stopped early. */
interface Scanned {
  readonly upto: string;
  readonly more: boolean;
}

/** A full sweep may take this share of the time. */
const SWEEP_SHARE = 0.01;

/**
 * Where a scan by time should start. Behind an old snapshot, dead index entries pile up before the last
 * pass, so a pass starts from there; but a row can commit late, or be locked when its turn comes, so the
 * whole index is swept as often as that is cheap, which is normally every time.
 */
class Sweep {
  #upto = '-infinity';
  #nextFullAt = 0;
  #unfinished = false;

  /** Runs one batch of a scan. True if more is waiting. */
  async pass(scan: (from: string) => Promise<Scanned>): Promise<boolean> {
    const started = performance.now();
    const full = !this.#unfinished && started >= this.#nextFullAt;
    const { upto, more } = await scan(full ? '-infinity' : this.#upto);
    if (full) this.#nextFullAt = started + Math.min(60_000, (performance.now() - started) / SWEEP_SHARE);
    this.#upto = upto;
    this.#unfinished = more;
    return more;
  }
}

export const reclaim: TaskFactory = (engine) => {
  const sweep = new Sweep();
  /** This instance has just started or has just failed, so the service may have been out of workers' reach. */
  let suspect = true;

  async function scan(from: string): Promise<Scanned> {
    const given = { from, limit: JOBS_PER_BATCH, suspect };
    suspect = true;
    const { upto, queues, states, ranSeconds, related } = await reclaimJobs(engine.db, given);
    suspect = false;
    const ended = (states ?? []).map((state, n) => ({
      state,
      queue: queues?.[n] ?? null,
      seconds: ranSeconds?.[n] ?? null,
      related: related === true,
    }));
    if (ended.length > 0) announceEnded(engine, 'expire', ended);
    return { upto, more: ended.length === JOBS_PER_BATCH };
  }

  return { name: 'reclaim', everyMs: 250, run: () => sweep.pass(scan) };
};

export const promote: TaskFactory = ({ db, changes }) => {
  const sweep = new Sweep();

  async function scan(from: string): Promise<Scanned> {
    const { upto, jobs } = await promoteJobs(db, { from, limit: JOBS_PER_BATCH });
    if (jobs > 0) changes.announce();
    return { upto, more: jobs === JOBS_PER_BATCH };
  }

  return { name: 'promote', everyMs: 250, run: () => sweep.pass(scan) };
};

export const trimStarts: TaskFactory = ({ db }) => {
  const sweep = new Sweep();
  const scan = (from: string): Promise<Scanned> => trimOldStarts(db, { from, limit: STARTS_PER_BATCH });
  return { name: 'trim starts', everyMs: 5000, run: () => sweep.pass(scan) };
};

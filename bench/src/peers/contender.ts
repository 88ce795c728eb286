import type { Payload, Tally } from '../load/ledger.ts';

export const QUEUE = 'bench';
/** Of producers, and of a worker's slots, in the one-job workloads. */
export const CALLERS = 64;
/** How many jobs are fetched beyond the slots in `ahead`. graphile-worker asks for more than it has workers. */
export const AHEAD = CALLERS + 1;

/**
 * In the order in which they run. Pick-up comes first, while the tables are as empty as an idle queue's. The
 * enqueues come last, because their jobs stay: working them off would take some contenders minutes.
 */
export const WORKLOADS = ['latency', 'work', 'ahead', 'drain', 'enqueue', 'bulk'] as const;
export type Workload = (typeof WORKLOADS)[number];
/** The workloads that have workers. */
export type Shift = Exclude<Workload, 'enqueue' | 'bulk'>;

/** What a contender's process is told as it starts. Those in Go and Python read the same JSON. */
export interface Assignment {
  databaseUrl: string;
  /** Of Redis or of the service. */
  serverUrl: string;
  key: string;
  /** The build of Leasehold whose client is used. */
  dist: string;
  /** Of the library: one that all callers share, or one for each. */
  instances: number;
  /** The pause before each pick-up. */
  idleMs: number;
  /** Replaces settings by name. */
  tune: Record<string, number>;
}

/** A line of the process's input. `stock` enqueues the jobs for the next `work`, `ahead` or `drain`. */
export interface Step {
  name: Workload | 'stock';
  /** How many to stock, or the fewest pick-ups. */
  jobs?: number;
  /** How long to enqueue, or to sample pick-ups. */
  seconds?: number;
}

/** The line of output that answers a step. */
export interface Outcome {
  jobs: number;
  seconds: number;
  pickUpMs?: number[];
}

export interface Contender {
  /** `caller` numbers the producer, from 0. */
  enqueue(payload: Payload, caller: number): Promise<unknown>;
  enqueueMany(payloads: Payload[]): Promise<unknown>;
  /** Starts workers with the settings for this workload, and resolves with the way to stop them. */
  work(shift: Shift, tally: Tally): Promise<() => Promise<unknown>>;
  /** Asks the store itself how many jobs it has whose completion is not committed. */
  unfinished(): Promise<number>;
}

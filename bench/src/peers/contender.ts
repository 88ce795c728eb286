import type { Payload, Tally } from '../load/ledger.ts';

export const QUEUE = 'bench';
/** Of producers and of workers, in the one-job workloads. */
export const CALLERS = 64;

export const WORKLOADS = ['bulk', 'drain', 'enqueue', 'work', 'latency'] as const;
export type Workload = (typeof WORKLOADS)[number];

/** What a contender's process is told. River's reads the same JSON. */
export interface Assignment {
  contender: string;
  databaseUrl: string;
  /** Of Redis or of the HTTP server. */
  serverUrl: string;
  key: string;
  dist: string;
  workloads: Workload[];
  /** In the bulk enqueue and the batch drain. */
  jobs: number;
  /** The least in one-job work, which takes what the one-job enqueue made. */
  singleJobs: number;
  /** Of the one-job enqueue. */
  seconds: number;
  samples: number;
  /** Replaces settings by name, to try alternatives. */
  tune: Record<string, number>;
}

/** A line of the process's output: without `values` as a measurement starts, with them as it ends. */
export interface Progress {
  workload: Workload;
  values?: number[];
}

export interface Contender {
  enqueue(payload: Payload): Promise<unknown>;
  enqueueMany(payloads: Payload[]): Promise<unknown>;
  /** Starts workers with the settings for this workload, and resolves with the way to stop them. */
  work(workload: 'drain' | 'work' | 'latency', tally: Tally): Promise<() => Promise<unknown>>;
  /** Asks the store itself whether every job's completion is committed. */
  drained(): Promise<boolean>;
}

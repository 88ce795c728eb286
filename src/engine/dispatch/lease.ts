import { randomBytes } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import type { Core } from '../engine.ts';
import { compareIds } from '../ids.ts';
import { column } from '../leases/batches.ts';
import { persist } from '../refusals.ts';
import type { Ask } from './ask.ts';
import { claimedJob, type LeasedRow, readRows } from './leased-rows.ts';
import { inTurnOrder, type Place, type Plan, type Step, stepArguments } from './plan.ts';
import type { Findings, QueueView } from './view.ts';

const LEASE = {
  label: 'claim',
  text: `select * from leasehold.lease_jobs(${Array.from({ length: 20 }, (_, index) => `$${index + 1}`)})`,
};

/** Of payloads, checkpoints and metadata in one answer. The rest is room for each job's other fields. */
const BYTES_ALLOWED = LIMITS.answerBytes - LIMITS.jobsPerClaim * 4096;

/** A job that a claim with a capacity has picked, to be leased only if it is still there at that cost. */
export interface Choice {
  readonly id: string;
  readonly position: string;
  readonly cost: number;
  readonly ask: Ask;
}

export interface Report extends Findings {
  readonly defaultSeconds: number;
  readonly slotFloor?: string;
  /** The step of each leased job, from 1, in the order in which they were taken. */
  readonly steps?: readonly number[] | null;
  /** A job was left because the answer would have been too large. */
  readonly cut?: boolean | null;
}

export interface Leased {
  readonly report: Report;
  /** In turn order. */
  readonly places: readonly (Place & { readonly id: string })[];
}

interface Answer {
  readonly report: Report;
  readonly jobs: string | null;
}

/**
 * Runs a plan in one statement and gives the jobs to the asks: to each in turn until it is full, or, with
 * `chosen` (a list for each step), to the ask that chose it.
 */
export async function lease(
  core: Core,
  view: QueueView,
  plan: Plan,
  asks: readonly Ask[],
  chosen?: readonly (readonly Choice[])[],
): Promise<Leased> {
  const choices = chosen?.flat().sort((a, b) => compareIds(a.id, b.id));
  const starts: number[] = [];
  const owners: Ask[] = [];
  for (const ask of asks) {
    starts.push(owners.length + 1);
    if (!choices) for (let job = 0; job < ask.want; job++) owners.push(ask);
  }

  // Made here in one go, because gen_random_uuid costs the database a call to OpenSSL for each job.
  const tokens = randomBytes(16 * plan.total);
  const values = [
    view.queue,
    view.slotFloor,
    ...stepArguments(plan),
    plan.whole,
    plan.total,
    Math.max(...asks.map((ask) => ask.bytes)),
    BYTES_ALLOWED,
    starts,
    column(asks, (ask) => ask.request.workerId),
    column(asks, (ask) => ask.request.leaseSeconds),
    column(asks, (ask) => ask.claimKey),
    choices?.map((choice) => choice.id) ?? null,
    choices?.map((choice) => choice.cost) ?? null,
    choices?.map((choice) => asks.indexOf(choice.ask) + 1) ?? null,
    chosen?.map((list) => list.at(-1)?.position) ?? null,
    tokens,
  ];
  const [answer] = await persist(() => core.db.query<Answer>(LEASE, values));
  const { report, jobs } = answer as Answer;
  const rows = readRows(jobs, tokens);
  view.slotFloor = report.slotFloor ?? view.slotFloor;

  const places = placesOf(rows, plan.steps, report.steps ?? []);
  const chooser = choices && new Map(choices.map((choice) => [choice.id, choice.ask]));
  for (const { row, step } of places) {
    const ask = (chooser ? chooser.get(row.id) : owners[row.rank - 1]) as Ask;
    ask.jobs.push(
      claimedJob(row, view.queue, step.seat.group, ask.request.leaseSeconds ?? report.defaultSeconds),
    );
    ask.want--;
    ask.bytes += row.bytes;
    if (ask.load) ask.load.used += row.cost;
    core.events.emit('started', view.queue, row.waited);
  }
  if (report.cut) for (const ask of asks) if (ask.bytes > 0) ask.want = 0;
  return { report, places };
}

function placesOf(rows: readonly LeasedRow[], steps: readonly Step[], stepOfRank: readonly number[]) {
  let job = 0;
  const places = rows.map((row, index) => {
    job = stepOfRank[index] === stepOfRank[index - 1] ? job + 1 : 0;
    return { row, id: row.id, job, step: steps[(stepOfRank[index] as number) - 1] as Step };
  });
  return steps.length > 1 ? inTurnOrder(places) : places;
}

import { randomBytes } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../core.ts';
import { compareIds } from '../ids.ts';
import { column } from '../leases/batches.ts';
import { retryOnContention } from '../refusals.ts';
import type { Findings, LaneCache } from './lane-cache.ts';
import { type LeasedColumns, type LeasedJob, readLeasedJobs } from './leased-jobs.ts';
import type { PendingClaim } from './pending-claim.ts';
import { inTurnOrder, type Place, type Plan, planArguments, type Step } from './plan.ts';

const leaseJobs = sqlFunction('lease_jobs', 'claim').as<Report>();

/** Of payloads, checkpoints and metadata in one answer. The rest is room for each job's other fields. */
const BYTES_ALLOWED = LIMITS.answerBytes - LIMITS.jobsPerClaim * 4096;

/** A job that a claim with a capacity has picked, to be leased only if it is still there at that cost. */
export interface Choice {
  readonly id: string;
  readonly position: string;
  readonly cost: number;
  readonly claim: PendingClaim;
}

export interface Report extends Findings {
  readonly defaultSeconds: number;
  readonly slotFloor: string;
  /** The step of each leased job, from 1, in the order in which they were taken. */
  readonly steps: readonly number[] | null;
  /** A job was left because the answer would have been too large. */
  readonly cut: boolean | null;
  readonly jobs: LeasedColumns | null;
}

export interface Leased {
  readonly report: Report;
  /** In turn order. */
  readonly places: readonly (Place & { readonly id: string })[];
}

/**
 * Runs a plan in one statement and gives the jobs to the claims: to each in turn until it is full, or, with
 * `chosen` (a list for each step), to the claim that chose it.
 */
export async function lease(
  core: Core,
  cache: LaneCache,
  plan: Plan,
  claims: readonly PendingClaim[],
  chosen?: readonly (readonly Choice[])[],
): Promise<Leased> {
  const choices = chosen?.flat().sort((a, b) => compareIds(a.id, b.id));
  const claimStarts: number[] = [];
  const owners: PendingClaim[] = [];
  for (const claim of claims) {
    claimStarts.push(owners.length + 1);
    if (!choices) for (let job = 0; job < claim.want; job++) owners.push(claim);
  }

  // Made here in one go, because gen_random_uuid costs the database a call to OpenSSL for each job.
  const tokenBytes = randomBytes(16 * plan.total);
  const report = await retryOnContention(() =>
    leaseJobs(core.db, {
      queue: cache.queue,
      slotFloor: cache.slotFloor,
      ...planArguments(plan),
      whole: plan.whole,
      // What the fullest answer holds already, from the queues that its claim tried before this one.
      bytesHeld: Math.max(...claims.map((claim) => claim.bytes)),
      bytesAllowed: BYTES_ALLOWED,
      tokenBytes,
      // For each claim. It gets the jobs from its start up to the next claim's.
      claimStarts,
      workers: column(claims, (claim) => claim.request.workerId),
      leaseSeconds: column(claims, (claim) => claim.request.leaseSeconds),
      claimKeys: column(claims, (claim) => claim.claimKey),
      // For each chosen job, in order of id.
      chosenIds: choices?.map((choice) => choice.id),
      chosenCosts: choices?.map((choice) => choice.cost),
      chosenBy: choices?.map((choice) => claims.indexOf(choice.claim) + 1),
      // For each step: no chosen job is beyond this position.
      ceilings: chosen?.map((list) => list.at(-1)?.position),
    }),
  );
  cache.slotFloor = report.slotFloor;

  const leased = report.jobs ? readLeasedJobs(report.jobs, cache.queue, tokenBytes) : [];
  const places = placesOf(leased, plan.steps, report.steps ?? []);
  const chooser = choices && new Map(choices.map((choice) => [choice.id, choice.claim]));
  for (const { index, id, step } of places) {
    const { job, bytes, waitedSeconds } = leased[index] as LeasedJob;
    const claim = (chooser ? chooser.get(id) : owners[index]) as PendingClaim;
    job.group = step.lane.group || null;
    job.leaseSeconds = claim.request.leaseSeconds ?? report.defaultSeconds;
    claim.jobs.push(job);
    claim.want--;
    claim.bytes += bytes;
    if (claim.load) claim.load.used += job.cost;
    core.events.emit('started', cache.queue, waitedSeconds);
  }
  if (report.cut) for (const claim of claims) if (claim.bytes > 0) claim.want = 0;
  return { report, places };
}

/** In turn order, each with its index in `leased`. */
function placesOf(
  leased: readonly LeasedJob[],
  steps: readonly Step[],
  stepOfJob: readonly number[],
): (Place & { index: number; id: string })[] {
  let job = 0;
  const places = leased.map(({ job: { id } }, index) => {
    job = stepOfJob[index] === stepOfJob[index - 1] ? job + 1 : 0;
    return { index, id, job, step: steps[(stepOfJob[index] as number) - 1] as Step };
  });
  return steps.length > 1 ? inTurnOrder(places) : places;
}

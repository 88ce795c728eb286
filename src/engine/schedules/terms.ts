import type { Queryable } from '../../db/database.ts';
import { isContention } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { CatchUp } from '../../policy/ticks.ts';
import { type Caller, UNRESTRICTED } from '../access.ts';
import { prepareJobs, specsAndPayloads, withFieldName } from '../enqueue/specs.ts';
import { asProblem } from '../refusals.ts';
import { found } from './row.ts';

/** What is needed to decide about a schedule. It is read without a lock, so a write hands `version` back. */
export interface Terms {
  readonly name: string;
  readonly version: string;
  readonly cron: string | null;
  readonly everySeconds: number | null;
  readonly timezone: string;
  readonly catchUp: CatchUp;
  readonly queue: string;
  readonly job: string;
  readonly paused: boolean;
  readonly nextRunAt: string | null;
  readonly due: boolean;
  /** The database's time. */
  readonly now: string;
}

export const readTerms = sqlFunction('schedule_terms').as<Terms>();

export async function termsOf(db: Queryable, { reach }: Caller, name: string): Promise<Terms> {
  return found(name, await readTerms(db, { names: [name], reach }));
}

/** A run's job as `leasehold.add_jobs` takes it. The payload never leaves the database. */
export function specsOfRun({ queue, job }: Terms): string {
  return specsAndPayloads([prepareJobs(UNRESTRICTED, [{ queue, ...JSON.parse(job) }], { path: '' })]).specs;
}

/** Throws the refusal of a run in the words of its job. Contention stays as it is, to be tried again. */
export function asRunProblem(error: unknown): never {
  throw isContention(error) ? error : withFieldName(asProblem(error), '');
}

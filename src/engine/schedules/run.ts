import type { EnqueuedJob } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { retryOnContention } from '../refusals.ts';
import { asRunProblem, specsOfRun, termsOf } from './terms.ts';

const addRun = sqlFunction('run_schedule').as<EnqueuedJob>();

/** Makes a run now, paused or not. The ticks stay where they are. */
export async function runSchedule(engine: Engine, caller: Caller, name: string): Promise<EnqueuedJob> {
  return retryOnContention(async () => {
    const terms = await termsOf(engine.db, caller, name);
    const run = { name, version: terms.version, specs: specsOfRun(terms) };
    const job = await addRun(engine.db, run).catch(asRunProblem);
    if (!job.duplicate) engine.events.emit('enqueued', terms.queue);
    engine.changes.announce();
    return job;
  });
}

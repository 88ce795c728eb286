import type { JobPatch } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { persist, unknownJob } from '../refusals.ts';
import { readJob } from './get.ts';

const PATCH = { label: 'patch_job', text: 'select leasehold.patch_job($1, $2, $3, $4, $5, $6) as found' };

export async function patchJob(engine: Engine, caller: Caller, id: string, patch: JobPatch): Promise<void> {
  if (!isJobId(id)) throw unknownJob(id);
  const changes = [patch.priority, patch.runAt, patch.cost, patch.maxAttempts].map((value) => value ?? null);
  const [row] = await persist(() =>
    engine.db.query<{ found: boolean }>(PATCH, [id, caller.reach, ...changes]),
  );
  if (!row?.found) {
    // Unless it is unknown, a retry moved it between the two places that were looked in.
    await readJob(engine, caller, id);
    return patchJob(engine, caller, id, patch);
  }
  engine.changes.announce();
}

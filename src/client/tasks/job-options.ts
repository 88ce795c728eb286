import type { ChildJob } from '../../contract/index.ts';

/** The fields of a job that its task and payload do not settle. */
export interface JobOptions extends Omit<ChildJob, 'type' | 'payload' | 'runAt'> {
  /** It does not run before this time. Not together with `delaySeconds`. */
  runAt?: string | Date;
}

/** The call's options over the task's, field by field. */
export function mergeOptions(defaults: JobOptions, call: JobOptions): ChildJob {
  const own = given(call);
  const hasOwnTime = 'runAt' in own || 'delaySeconds' in own;
  const merged = { ...defaults, ...(hasOwnTime && { runAt: undefined, delaySeconds: undefined }), ...own };
  if (own.retry) merged.retry = { ...defaults.retry, ...given(own.retry) };
  if (own.metadata) merged.metadata = { ...defaults.metadata, ...given(own.metadata) };
  const { runAt } = merged;
  // JSON would write an invalid date as null, which means now.
  if (runAt instanceof Date && Number.isNaN(runAt.getTime()))
    throw new RangeError('`runAt` is an invalid Date.');
  return given({ ...merged, runAt: runAt instanceof Date ? runAt.toISOString() : runAt });
}

function given<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(entries) as Fields;
}

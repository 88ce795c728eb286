import type { ChildJob, ClaimedJob } from '../../contract/index.ts';
import { fitsMetadata } from '../metadata.ts';

/** Marks metadata that is the parent's, so that tracing knows to replace the trace context in it. */
export const INHERITED = Symbol('inherited');

/**
 * The child, with its parent's options where it has none. The service's `inherit` would come too late: by then,
 * middleware may have given the child metadata of its own.
 */
export function inheriting({ group, priority, metadata, tags }: ClaimedJob, child: ChildJob): ChildJob {
  return {
    ...child,
    group: child?.group ?? group ?? undefined,
    priority: child?.priority ?? priority,
    // That of a job which came as an SQS message may be too large to pass on.
    metadata:
      child?.metadata ??
      (metadata && fitsMetadata(metadata) ? { ...metadata, [INHERITED]: true } : undefined),
    tags: child?.tags ?? (tags?.length ? tags : undefined),
  };
}

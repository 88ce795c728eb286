// A job as a request, signed as Standard Webhooks has it.
import { createHmac, type KeyObject } from 'node:crypto';
import type { Dispatcher } from 'undici';
import { type ClaimedJob, rawText } from '../contract/index.ts';
import type { RevisedJob } from '../engine/dispatch/leased-jobs.ts';
import type { Target } from './target.ts';

const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
const TRACESTATE = /^[ -~]{1,512}$/;

export type PushRequest = Dispatcher.DispatchOptions & { readonly body: Buffer };

/** `databaseTime` says whether a former secret still signs. */
export function requestOf(job: RevisedJob, target: Target, databaseTime: number): PushRequest {
  const body = Buffer.from(bodyOf(job));
  const id = target.idPrefix + (job.revision ? `${job.id}_${job.revision}` : job.id);
  // The receiver compares it with its own clock.
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signed = `${id}.${timestamp}.`;
  const { key, former } = target;
  let signatures = signature(key, signed, body);
  if (former && databaseTime < former.until) signatures += ` ${signature(former.key, signed, body)}`;

  const headers = [...target.headers, 'webhook-id', id, 'webhook-timestamp', timestamp];
  headers.push('webhook-signature', signatures);
  const { traceparent = '', tracestate = '' } = job.metadata ?? {};
  if (TRACEPARENT.test(traceparent)) {
    headers.push('traceparent', traceparent);
    if (TRACESTATE.test(tracestate)) headers.push('tracestate', tracestate);
  }
  return { method: 'POST', path: target.path, headers, body };
}

function signature(key: KeyObject, signed: string, body: Buffer): string {
  return `v1,${createHmac('sha256', key).update(signed).update(body).digest('base64')}`;
}

/** Each field is named, so that nothing else that the engine keeps on a job can slip out. */
function bodyOf(job: ClaimedJob): string {
  const fields: Record<
    Exclude<keyof ClaimedJob, 'leaseToken' | 'steps' | 'payload' | 'checkpoint'>,
    unknown
  > = {
    id: job.id,
    queue: job.queue,
    type: job.type,
    group: job.group,
    cost: job.cost,
    attempt: job.attempt,
    maxAttempts: job.maxAttempts,
    metadata: job.metadata,
    leaseExpiresAt: job.leaseExpiresAt,
    leaseSeconds: job.leaseSeconds,
    timeoutAt: job.timeoutAt,
    createdAt: job.createdAt,
    expiresAt: job.expiresAt,
    priority: job.priority,
    parentId: job.parentId,
    tags: job.tags,
  };
  const exact = `"checkpoint":${rawText(job.checkpoint)},"payload":${rawText(job.payload)}`;
  return `${JSON.stringify(fields).slice(0, -1)},${exact}}`;
}

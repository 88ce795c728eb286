import type { QueuedJob, RetryPolicy, SignalRequest } from '../../contract/index.ts';
import { ApiError } from '../errors.ts';
import { stringifyJson } from '../json/json-text.ts';
import { METADATA_BYTES } from '../metadata.ts';
import { secondMeaning } from '../tasks/second-meaning.ts';

export const PAYLOAD_BYTES = 2 ** 20;
const TEN_YEARS = 3653 * 86_400;

type Rule = (value: unknown, field: string) => void;

export function refuse(field: string, fault: string): never {
  throw new ApiError(400, 'invalid_request', `${field} ${fault}.`);
}

export function bytesOf(value: unknown): number {
  return new TextEncoder().encode(stringifyJson(value)).length;
}

export function checkSize(value: unknown, field: string, bytes = PAYLOAD_BYTES): void {
  if (bytesOf(value) <= bytes) return;
  throw new ApiError(413, 'too_large', `${field} is larger than ${bytes} bytes.`);
}

function must(wanted: string, holds: (value: unknown) => boolean): Rule {
  return (value, field) => holds(value) || refuse(field, `must be ${wanted}`);
}

function between(least: number, most: number, kind = 'a number', isOfKind = Number.isFinite): Rule {
  const holds = (value: unknown): boolean =>
    isOfKind(value) && Number(value) >= least && Number(value) <= most;
  return must(`${kind} from ${least} to ${most}`, holds);
}

const whole = (least: number, most: number): Rule => between(least, most, 'an integer', Number.isInteger);
const oneOf = (...choices: unknown[]): Rule =>
  must(`one of ${choices.join(', ')}`, (one) => choices.includes(one));
const text = (wanted: string, pattern: RegExp): Rule =>
  must(wanted, (value) => typeof value === 'string' && pattern.test(value));
const anObject = must(
  'an object',
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);
const label = text('a string of 1 to 255 characters', /^[^\0\p{Surrogate}]{1,255}$/u);
const seconds = between(0, TEN_YEARS);
const time = must('an RFC 3339 time with an offset', (value) => secondMeaning(value)?.kind === 'date');

function labels(most: number, least = 0): Rule {
  const fits = (value: unknown): boolean =>
    Array.isArray(value) && value.length >= least && value.length <= most;
  return (value, field) => {
    must('a list', Array.isArray)(value, field);
    must(`a list of ${least} to ${most} items`, fits)(value, field);
    for (const [index, item] of (value as unknown[]).entries()) label(item, `${field}[${index}]`);
  };
}

/** As in the service, a null counts as not given. */
function fields<Shape>(rules: Record<keyof Shape, Rule>): Rule {
  return (value, field) => {
    anObject(value, field);
    for (const [name, part] of Object.entries(value as object)) {
      const path = field ? `${field}.${name}` : name;
      if (!Object.hasOwn(rules, name)) refuse(path, 'is not a known field');
      if (part !== null && part !== undefined) rules[name as keyof Shape](part, path);
    }
  };
}

const queueName = text(
  '1 to 128 letters, digits and _ . : -, and start with a letter or digit',
  /^[A-Za-z0-9][\w.:-]{0,127}$/,
);

const jobFields = fields<QueuedJob>({
  queue: queueName,
  payload: checkSize,
  type: label,
  priority: whole(-1000, 1000),
  runAt: time,
  delaySeconds: seconds,
  maxAttempts: whole(1, 10_000),
  retry: fields<RetryPolicy>({
    strategy: oneOf('fixed', 'linear', 'exponential'),
    baseSeconds: seconds,
    maxSeconds: seconds,
    jitter: between(0, 1),
  }),
  timeoutSeconds: between(0.001, TEN_YEARS),
  group: label,
  groupVersion: label,
  cost: whole(1, Number.MAX_SAFE_INTEGER),
  idempotencyKey: label,
  uniqueKey: label,
  uniqueUntil: oneOf('finished', 'started'),
  onDuplicate: oneOf('keep', 'replace'),
  dependsOn: labels(10_000),
  ref: label,
  dependsOnRefs: labels(10_000),
  onDependencyFailure: oneOf('cancel', 'run'),
  metadata(value, field) {
    anObject(value, field);
    for (const [key, part] of Object.entries(value as object)) text('a string', /^/)(part, `${field}.${key}`);
    checkSize(value, field, METADATA_BYTES);
  },
  tags: labels(16),
  expiresAt: time,
  expiresInSeconds: between(0.001, TEN_YEARS),
  maxDelaySeconds: seconds,
});

/** For the options of a failure or a release. */
export const checkEnding = fields<{ retryAfterSeconds: 0; delaySeconds: 0; hold: 0 }>({
  retryAfterSeconds: seconds,
  delaySeconds: seconds,
  hold: oneOf('group', 'queue'),
});

export const checkWait = fields<{ until: 0; signals: 0 }>({ until: time, signals: labels(100, 1) });

export const checkSignal = fields<SignalRequest>({ name: label, payload: checkSize, idempotencyKey: label });

function checkTogether(job: QueuedJob, field: string): void {
  const { runAt, expiresAt } = job;
  if (runAt && job.delaySeconds !== undefined)
    refuse(`${field}.runAt`, 'cannot be given together with delaySeconds');
  if (expiresAt && job.expiresInSeconds)
    refuse(`${field}.expiresAt`, 'cannot be given together with expiresInSeconds');
  if (expiresAt && runAt && Date.parse(expiresAt) <= Date.parse(runAt)) {
    refuse(`${field}.expiresAt`, 'is not after runAt, so the job could never start');
  }
  if (job.maxDelaySeconds !== undefined && !(job.uniqueKey && job.onDuplicate === 'replace')) {
    refuse(`${field}.maxDelaySeconds`, 'bounds a debounce, so it needs uniqueKey and onDuplicate: replace');
  }
}

/** The checks that need nothing but the jobs of one call. `list` is what the service would call them. */
export function checkJobs(jobs: readonly QueuedJob[], list: string): void {
  if (jobs.length > 10_000) refuse(list, 'may hold at most 10000 jobs');
  const unresolved = new Map<string, QueuedJob>();
  for (const [index, job] of jobs.entries()) {
    const field = `${list}[${index}]`;
    jobFields(job, field);
    queueName(job.queue, `${field}.queue`);
    checkTogether(job, field);
    if (job.ref && unresolved.has(job.ref)) refuse(`${field}.ref`, `repeats ${JSON.stringify(job.ref)}`);
    if (job.ref) unresolved.set(job.ref, job);
  }
  for (const [index, job] of jobs.entries()) {
    const unknown = job.dependsOnRefs?.find((ref) => !unresolved.has(ref));
    if (unknown)
      refuse(`${list}[${index}].dependsOnRefs`, `names ${JSON.stringify(unknown)}, which is no job's ref`);
  }
  // Jobs that wait for none of the rest are taken away, until only cycles are left.
  while (unresolved.size > 0) {
    const before = unresolved.size;
    for (const [ref, job] of unresolved) {
      if (!job.dependsOnRefs?.some((other) => unresolved.has(other))) unresolved.delete(ref);
    }
    if (unresolved.size === before)
      refuse('dependsOnRefs', `forms a cycle among ${JSON.stringify([...unresolved.keys()])}`);
  }
}

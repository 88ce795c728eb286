import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { breakingChanges } from '../../scripts/openapi/breaking-changes.ts';

const released = JSON.parse(readFileSync(new URL('../../openapi/released.json', import.meta.url), 'utf8'));

function breaksAfter(change) {
  const next = structuredClone(released);
  change({ ...next.components.schemas, paths: next.paths, getJob: next.paths['/v1/jobs/{id}'].get });
  return breakingChanges(released, next).join('\n');
}

test.each([
  ['POST /v1/claim: it was removed', (api) => delete api.paths['/v1/claim']],
  ['its operationId changed', (api) => Object.assign(api.getJob, { operationId: 'job' })],
  ['it now needs a key', (api) => delete api.paths['/healthz'].get.security],
  ['parameters.waitSeconds was removed', (api) => api.getJob.parameters.shift()],
  ['parameters.as became required', (api) => api.getJob.parameters.push({ name: 'as', required: true })],
  ['body.priority was removed', (api) => delete api.NewJob.properties.priority],
  ['body.workerId became required', (api) => api.ClaimRequest.required.push('workerId')],
  ['body.maxJobs has a lower maximum', (api) => api.ClaimRequest.properties.maxJobs.maximum--],
  ['body.queues has a higher minItems', (api) => api.ClaimRequest.properties.queues.minItems++],
  [
    'body.priority has a higher exclusiveMinimum',
    (api) => Object.assign(api.NewJob.properties.priority, { not: { const: -1000 } }),
  ],
  ['body.type changed its pattern', (api) => Object.assign(api.NewJob.properties.type, { pattern: '^a' })],
  ['body.hold no longer accepts "queue"', (api) => api.ReleaseRequest.properties.hold.enum.pop()],
  [
    'retry.strategy no longer accepts',
    (api) => api.RetryPolicy.properties.strategy['x-extensible-enum'].pop(),
  ],
  [
    'body.payload no longer accepts any',
    (api) => Object.assign(api.NewJob.properties.payload, { type: 'object' }),
  ],
  ['200.jobs[].leaseToken was removed', (api) => delete api.ClaimedJob.properties.leaseToken],
  ['200.duplicate may now be absent', (api) => api.EnqueuedJob.required.pop()],
  ['200.id may now be null', (api) => Object.assign(api.Job.properties.id, { type: ['string', 'null'] })],
  ['200.state may now be "paused"', (api) => api.JobState.enum.push('paused')],
  ['200.children.ready was removed', (api) => delete api.StateCounts.properties.ready],
  [
    '200.retry is no longer named RetryPolicy',
    (api) => Object.assign(api.Job.properties, { retry: api.RetryPolicy }),
  ],
  ['404.code was removed', (api) => delete api.ProblemDetails.properties.code],
])('it finds that %s', (finding, change) => {
  expect(breaksAfter(change)).toContain(finding);
});

test('additions and wider limits break nothing', () => {
  const breaks = breaksAfter((api) => {
    api.paths['/v1/new'] = { get: api.getJob };
    api.NewJob.properties.deadline = { type: 'string' };
    api.Job.properties.deadline = { type: 'string' };
    api.Job.required.push('deadline');
    api.ClaimRequest.properties.maxJobs.maximum++;
    api.ReleaseRequest.properties.hold.enum.push('type');
    api.ProblemDetails.properties.code['x-extensible-enum'].push('teapot');
  });
  expect(breaks).toBe('');
});

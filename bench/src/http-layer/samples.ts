import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TSchema } from 'typebox';

interface Modules {
  'contract/index': typeof import('../../../src/contract/index.ts');
  'http/admission': typeof import('../../../src/http/admission.ts');
  'http/input/body': typeof import('../../../src/http/input/body.ts');
  'http/input/decode': typeof import('../../../src/http/input/decode.ts');
  'http/input/parameters': typeof import('../../../src/http/input/parameters.ts');
  'http/input/receive': typeof import('../../../src/http/input/receive.ts');
  'http/limits': typeof import('../../../src/http/limits.ts');
  'http/serialise': typeof import('../../../src/http/serialise.ts');
}

/** Types come from the source, code from the build. */
export const built = <Name extends keyof Modules>(name: Name): Promise<Modules[Name]> =>
  import(pathToFileURL(join(import.meta.dirname, '../../../dist', `${name}.js`)).href);

const contract = await built('contract/index');

/** One call of the API. */
export interface Sample {
  name: string;
  bodySchema: TSchema;
  body: string;
  answerSchema: TSchema;
  /** `stored` turns the text of a stored payload into what the serialiser takes. */
  answer(stored: (text: string) => unknown): object;
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

const idOf = (index: number): string => String(48_000_000 + index);
const TOKEN = '3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c';

const email = (index: number): object => ({
  to: `customer${index}@example.com`,
  template: 'order-shipped',
  orderId: 7_000_000 + index,
  items: [{ sku: 'A-1042', quantity: 2, price: 19.99 }],
  gift: false,
});
const ROWS = { rows: times(4000, email) };
const TEXT = { file: Buffer.alloc(400_000, 'a scanned page').toString('base64') };

const enqueue = (name: string, payload: object): Sample => ({
  name,
  bodySchema: contract.NewJob,
  body: JSON.stringify({ type: 'email', group: 'tenant-7', idempotencyKey: TOKEN, payload }),
  answerSchema: contract.EnqueuedJob,
  answer: () => ({ id: idOf(0), duplicate: false }),
});

function bulk(count: number): Sample {
  const jobs = times(count, (index) => ({
    queue: 'mail',
    type: 'email',
    group: `tenant-${index % 50}`,
    idempotencyKey: `${TOKEN}-${index}`,
    payload: email(index),
  }));
  const answer = { jobs: times(count, (index) => ({ id: idOf(index), duplicate: false })) };
  return {
    name: `Bulk of ${count.toLocaleString('en-US')}`,
    bodySchema: contract.BulkEnqueueRequest,
    body: JSON.stringify({ jobs }),
    answerSchema: contract.BulkEnqueueResponse,
    answer: () => answer,
  };
}

function claim(name: string, payloads: object[]): Sample {
  const texts = payloads.map((payload) => JSON.stringify(payload));
  return {
    name,
    bodySchema: contract.ClaimRequest,
    body: JSON.stringify({ queues: ['mail'], maxJobs: texts.length, workerId: 'worker-3', claimId: TOKEN }),
    answerSchema: contract.ClaimResponse,
    answer: (stored) => ({
      jobs: texts.map((text, index) => ({
        id: idOf(index),
        queue: 'mail',
        type: 'email',
        payload: stored(text),
        group: 'tenant-7',
        cost: 1,
        attempt: 1,
        maxAttempts: 20,
        checkpoint: null,
        metadata: null,
        leaseToken: TOKEN,
        leaseExpiresAt: '2030-01-31T09:30:00.123456Z',
        leaseSeconds: 30,
        timeoutAt: null,
      })),
    }),
  };
}

function complete(count: number): Sample {
  const jobs = times(count, (index) => ({ id: idOf(index), leaseToken: TOKEN, result: { sent: true } }));
  const answer = { results: jobs.map(({ id }) => ({ id, ok: true, state: 'completed' })) };
  return {
    name: `Complete ${count}`,
    bodySchema: contract.CompleteBatchRequest,
    body: JSON.stringify({ jobs }),
    answerSchema: contract.CompleteBatchResponse,
    answer: () => answer,
  };
}

export const SAMPLES: readonly Sample[] = [
  enqueue('Enqueue 1', email(0)),
  bulk(1000),
  bulk(10_000),
  claim('Claim 1', [email(0)]),
  claim('Claim 100', times(100, email)),
  complete(100),
  enqueue('Enqueue large rows', ROWS),
  enqueue('Enqueue large string', TEXT),
  claim('Claim large rows', [ROWS]),
];

/** A path's or a query's parameters, as the router gives them. */
export interface ParameterSample {
  name: string;
  schema: TSchema;
  given: Record<string, string>;
}

export const PARAMETER_SAMPLES: readonly ParameterSample[] = [
  { name: 'Path of an enqueue', schema: contract.QueuePath, given: { queue: 'mail' } },
  {
    name: 'Query of a job list',
    schema: contract.JobListQuery,
    given: { queue: 'mail', state: 'failed', full: 'true', limit: '100' },
  },
];

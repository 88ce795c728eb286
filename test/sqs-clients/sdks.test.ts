import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/sqs/actions.ts';
import { QUICK_START } from '../sdks/java/jvm.ts';
import { execute } from '../support/execute.ts';
import { installed, JAVA_CLASS_PATH, source } from './install.ts';
import { AWKWARD, oldPython, python, startSigned } from './support.ts';

const { env: signed, api } = await startSigned();

/** A program puts `PREFIX` before the names of its queues. */
const ownQueues = (name) => ({ ...signed, PREFIX: `${name.replaceAll(' ', '-')}-` });

const SDKS = {
  boto3: (env) => python(env, source('python/scenario.py')),
  'the boto3 that speaks Query': (env) => oldPython(env, source('python/scenario.py')),
  JavaScript: (env) => execute([process.execPath, source('javascript/scenario.js')], { env }),
  Go: (env) => execute([installed('go/scenario')], { env }),
  Java: (env) => execute(['java', ...QUICK_START, ...JAVA_CLASS_PATH, 'Scenario'], { env }),
};

const hex = (value) => Buffer.from(value).toString('hex');

/** Java's SDK works this out too, and throws if the service's differs. All but boto3 check a body's digest. */
const ATTRIBUTES_DIGEST = 'c8118b2c763a079e6a6364e22d275600';

/** What each SDK's program prints. It catches an error only by the SDK's own type for it. */
const SCENARIO = `body ${hex(AWKWARD)}
text ${hex(AWKWARD)}
bytes ${hex(Array.from({ length: 256 }, (_, byte) => byte))}
digests ${createHash('md5').update(AWKWARD).digest('hex')} ${ATTRIBUTES_DIGEST} ${ATTRIBUTES_DIGEST}
sent a,c but b InvalidParameterValue true
deleted a,c but d ReceiptHandleIsInvalid true
waited for late
in order [1,2] [] [3]
refused AWS.SimpleQueueService.NonExistentQueue
refused QueueAlreadyExists
refused ReceiptHandleIsInvalid
refused AWS.SimpleQueueService.BatchEntryIdsNotDistinct
refused SignatureDoesNotMatch
`;

test.for(Object.keys(SDKS))('%s: awkward text, batches, a long poll, FIFO and typed errors', async (name) => {
  const env = ownQueues(name);
  expect(await SDKS[name](env)).toBe(SCENARIO);

  const { jobs } = await api.get(`/v1/jobs?queue=${env.PREFIX}standard&state=completed`);
  const payloads = await Promise.all(jobs.map(async ({ id }) => (await api.job(id)).payload));
  expect(payloads.sort()).toEqual([AWKWARD, 'a', 'c']);
});

test.for([
  ['JSON', python, ['application/x-amz-json-1.0']],
  ['Query', oldPython, ['application/x-www-form-urlencoded', 'text/xml']],
])('boto3 goes through all 23 actions in %s', async ([protocol, run, contentTypes]) => {
  const seen = JSON.parse(await run(ownQueues(protocol), source('python/every_action.py')));
  expect(seen).toEqual({ contentTypes, succeeded: Object.keys(ACTIONS).sort() });
  expect(seen.succeeded).toHaveLength(23);
});

// AWS's own SDK, with its calls in the history. There `path` is the SDK's method, and `body` its input.
import { setTimeout as pause } from 'node:timers/promises';
import { SQS } from '@aws-sdk/client-sqs';
import { isUnknown } from '../history.ts';
import { SHUN_MS, THROWN_AWAY } from './client.ts';

const TIMEOUT_MS = 3000;

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

/** Only the last segment of a queue's URL counts, and the SDK calls its `endpoint`. */
export const urlOf = (name) => `http://127.0.0.1/000000000000/${name}`;

function outcomeOf(error) {
  const status = error.$metadata?.httpStatusCode;
  // An answer that was cut short has a status too.
  if (status >= 400) return { status, answer: { Code: error.name, Message: error.message } };
  return { error: error.message };
}

/** Calls any instance but one that has just failed. The SDK repeats nothing itself, so that each try is recorded. */
export function openSqsClient({ urls, credentials, random, record }) {
  const open = (endpoint) => new SQS({ endpoint, credentials, region: 'us-east-1', maxAttempts: 1 });
  const instances = urls.map((url) => ({ url, sdk: open(url), shunnedUntil: 0 }));
  let closed = false;

  async function exchange(method, input) {
    const healthy = instances.filter(({ shunnedUntil }) => shunnedUntil <= Date.now());
    const instance = random.pick(healthy.length > 0 ? healthy : instances);
    const { sdk } = instance;
    const outcome = await sdk[method](input, { abortSignal: AbortSignal.timeout(TIMEOUT_MS) }).then(
      ({ $metadata: _, ...answer }) => ({ status: 200, answer }),
      outcomeOf,
    );
    if (isUnknown(outcome)) instance.shunnedUntil = Date.now() + SHUN_MS;
    // Its other connections may be half-open too, and each would cost a timeout.
    if (!outcome.status && instance.sdk === sdk && !closed) {
      instance.sdk = open(instance.url);
      setTimeout(() => sdk.destroy(), TIMEOUT_MS).unref();
    }
    return outcome;
  }

  return {
    /** Repeats the call until its outcome is known. With `lose`, the first answer is thrown away. */
    async insist(queue, method, input, { lose = false } = {}) {
      for (let tries = 1; ; tries++) {
        const answered = record(queue, method, input);
        const reply = await exchange(method, input);
        const outcome = lose && tries === 1 ? { error: THROWN_AWAY } : reply;
        answered(outcome);
        const inDoubt = isUnknown(outcome) || outcome.answer.Failed?.some(({ SenderFault }) => !SenderFault);
        if (!inDoubt || closed) return outcome;
        await pause(random.between(20, 200));
      }
    },
    close() {
      closed = true;
      for (const { sdk } of instances) sdk.destroy();
    },
  };
}

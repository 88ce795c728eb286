import { Agent } from 'node:http';
import * as sdk from '@aws-sdk/client-sqs';
import { cleanUp } from '../support/index.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

export const ANY_CREDENTIALS = { accessKeyId: 'test', secretAccessKey: 'test' };

/**
 * AWS's own client for the service at `url`, with a method for each action: `sqsAt(stack.url).sendMessage({…})`.
 * It tries each call once, so that a test sees every error. `options` are those of its constructor.
 */
export function sqsAt(url, options = {}) {
  const client = new sdk.SQS({
    endpoint: url,
    region: 'us-east-1',
    credentials: ANY_CREDENTIALS,
    defaultsMode: 'legacy',
    maxAttempts: 1,
    requestHandler: { httpAgent: new Agent({ keepAlive: true }) },
    ...options,
  });
  cleanUp(() => client.destroy());
  return client;
}

/** Makes a key, on a stack that has `adminKey` and `secret`. Gives it with a `client` that signs as that key. */
export async function sqsKey({ api, url }, fields = {}, options = {}) {
  const key = await api.post('/v1/keys', { name: 'sqs', scopes: ['admin'], sqs: true, ...fields });
  return { ...key, client: sqsAt(url, { credentials: { ...key.sqs }, ...options }) };
}

/** What a call was refused with: the client's `name` for it, the Query protocol's `code`, `status` and `message`. */
export async function refusalOf(call) {
  const error = await call.then(
    () => undefined,
    (thrown) => thrown,
  );
  if (error === undefined) throw new Error('The call succeeded.');
  if (!error.$metadata?.httpStatusCode) throw error;
  return {
    name: error.name,
    code: error.Code,
    status: error.$metadata.httpStatusCode,
    message: error.message,
  };
}

import type { IncomingMessage } from 'node:http';
import type { Protocol } from './replies.ts';

type Head = Pick<IncomingMessage, 'method' | 'url' | 'headers'>;

/** The root or a queue's URL. Clients differ in how many slashes they put after an endpoint. */
const PATH = /^\/+(?:\d{12}\/([^/?]+)\/*)?(?:\?|$)/;
const NAMES_ACTION = /[?&](Action|X-Amz-Target)=/i;
const AWS_TYPE = /^application\/x-(www-form-urlencoded|amz-json)/i;

/** Whether it is meant for SQS, and not for the dashboard or the native API. Its URL has no prefix. */
export function isSqsRequest(request: Head): boolean {
  const { method, url = '', headers } = request;
  if (!PATH.test(url)) return false;
  if (method === 'GET') return NAMES_ACTION.test(url);
  if (method !== 'POST') return false;
  if (isFromSqsClient(request) || NAMES_ACTION.test(url)) return true;
  return AWS_TYPE.test(headers['content-type'] ?? '') && !/^Bearer /i.test(headers.authorization ?? '');
}

/** Whether its sender expects SQS's errors, whatever the path. */
export const isFromSqsClient = ({ headers }: Head): boolean =>
  headers['x-amz-target'] !== undefined || (headers.authorization?.includes('/sqs/aws4_request') ?? false);

/** A presigned URL carries the target in its query. */
export const protocolOf = ({ url = '', headers }: Head): Protocol =>
  headers['x-amz-target'] !== undefined || /[?&]X-Amz-Target=/i.test(url) ? 'json' : 'query';

/** The name of the queue whose URL was called, if any. */
export function queueInPath(url: string): string | undefined {
  const name = PATH.exec(url)?.[1];
  // The router has refused a path that cannot be decoded.
  return name && decodeURIComponent(name);
}

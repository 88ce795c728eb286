import type { IncomingHttpHeaders } from 'node:http';
import { SqsError } from '../errors.ts';
import { type Form, valueIn } from './form.ts';

export const ALGORITHM = 'AWS4-HMAC-SHA256';

const SKEW_MS = 15 * 60_000;
const LONGEST_LIFE_SECONDS = 7 * 86_400;

const CREDENTIAL = /^([^/]+)\/((\d{8})\/[^/]{0,64}\/([^/]+)\/aws4_request)$/;
const TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
const REGION = /Credential=[^,]*\/\d{8}\/([\w-]{1,64})\//;
const PARTS = ['Credential', 'SignedHeaders', 'Signature'];
const PARTS_IN_HEADER = PARTS.map((part) => new RegExp(`[ ,]${part}=([^ ,]+)`));

/** What a request says of its signature, which is in AWS's Signature Version 4. */
export interface Signature {
  readonly accessKeyId: string;
  /** The day, the region and the service. */
  readonly scope: string;
  /** As `20310105T093000Z`. */
  readonly time: string;
  readonly signedHeaders: readonly string[];
  readonly digest: Buffer;
}

const incomplete = (message: string): SqsError => new SqsError('IncompleteSignature', message);

/** Reads it from the `Authorization` header or a presigned query. Throws unless it is well-formed and current. */
export function readSignature(headers: IncomingHttpHeaders, query: Form): Signature {
  const isPresigned = valueIn(query, 'X-Amz-Algorithm') === ALGORITHM;
  const [credential = '', names = '', digest = ''] = isPresigned
    ? PARTS.map((part) => valueIn(query, `X-Amz-${part}`))
    : partsOfHeader(headers, query);
  const [, accessKeyId = '', scope = '', day = '', service] = CREDENTIAL.exec(credential) ?? [];
  if (scope === '' || !/^[\da-f]{64}$/.test(digest)) {
    throw incomplete(
      'The signature needs a Credential with its scope, SignedHeaders, and a Signature of 64 hex digits.',
    );
  }
  if (service !== 'sqs')
    throw new SqsError('SignatureDoesNotMatch', 'The credential must be scoped to the service sqs.');

  const signedHeaders = names.split(';');
  if (!signedHeaders.includes('host')) throw incomplete('The Host header must be signed.');
  // Or whoever saw one request could add this header, and have its body taken for another action's.
  if (headers['x-amz-target'] !== undefined && !signedHeaders.includes('x-amz-target')) {
    throw incomplete('The X-Amz-Target header must be signed.');
  }

  const time = (isPresigned ? valueIn(query, 'X-Amz-Date') : timeInHeaders(headers)) ?? '';
  checkTime(time, isPresigned ? valueIn(query, 'X-Amz-Expires') : undefined);
  if (!time.startsWith(day))
    throw new SqsError('SignatureDoesNotMatch', "The credential's day is not that of X-Amz-Date.");
  return { accessKeyId, scope, time, signedHeaders, digest: Buffer.from(digest, 'hex') };
}

/** The one that the client was set up with. It asks nothing of the signature, since without keys there may be none. */
export function regionOf({ authorization }: IncomingHttpHeaders, query: Form): string {
  return REGION.exec(authorization ?? `Credential=${valueIn(query, 'X-Amz-Credential')}`)?.[1] ?? 'us-east-1';
}

function partsOfHeader({ authorization }: IncomingHttpHeaders, query: Form): (string | undefined)[] {
  if (authorization?.startsWith(`${ALGORITHM} `))
    return PARTS_IN_HEADER.map((part) => part.exec(authorization)?.[1]);
  const advice = `Sign it with Signature Version 4 (${ALGORITHM}), and the credentials of a key that was made with "sqs": true.`;
  if (authorization === undefined && !query.some(([name]) => name.endsWith('Signature'))) {
    throw new SqsError(
      'MissingAuthenticationToken',
      `The request has no signature in its headers or URL. ${advice}`,
    );
  }
  throw incomplete(`The request is signed in a way that the service does not know. ${advice}`);
}

const stamp = (ms: number): string => new Date(ms).toISOString().replace(/[-:]|\.\d+/g, '');

function timeInHeaders({ 'x-amz-date': time, date = '' }: IncomingHttpHeaders): string | undefined {
  if (time !== undefined || TIME.test(date)) return String(time ?? date);
  return Number.isNaN(Date.parse(date)) ? undefined : stamp(Date.parse(date));
}

function checkTime(time: string, lifeSeconds: string | undefined): void {
  const signedAt = TIME.test(time) ? Date.parse(time.replace(TIME, '$1-$2-$3T$4:$5:$6Z')) : Number.NaN;
  if (Number.isNaN(signedAt)) throw incomplete('X-Amz-Date must be a time such as 20310105T093000Z.');
  if (
    lifeSeconds !== undefined &&
    !(/^\d+$/.test(lifeSeconds) && Number(lifeSeconds) <= LONGEST_LIFE_SECONDS)
  ) {
    throw incomplete(`X-Amz-Expires must be a number of seconds, up to ${LONGEST_LIFE_SECONDS}.`);
  }
  const from = signedAt - SKEW_MS;
  const until = signedAt + (lifeSeconds === undefined ? SKEW_MS : Number(lifeSeconds) * 1000);
  const now = Date.now();
  if (now >= from && now <= until) return;
  // On this code, SDKs set their clock by the answer's Date and try again.
  throw new SqsError(
    'RequestExpired',
    `The signature holds from ${stamp(from)} to ${stamp(until)}, and the service's time is ${stamp(now)}. Check the clocks.`,
  );
}

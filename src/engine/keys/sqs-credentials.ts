import { randomBytes } from 'node:crypto';
import type { SqsCredentials } from '../../contract/index.ts';
import type { Secrets } from './secrets.ts';

const BASE_32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** It has the shape of AWS's ids, which some tools insist on, and a start of its own, so that none takes it for one. */
export const couldBeAccessKeyId = (text: string): boolean => /^LHSQ[A-Z2-7]{16}$/.test(text);

/** The id is random, unlike a key's own, so that a database that is made anew brings no old credentials back. */
export async function newSqsCredentials(secrets: Secrets): Promise<SqsCredentials> {
  const accessKeyId = `LHSQ${Array.from(randomBytes(16), (byte) => BASE_32[byte % 32]).join('')}`;
  return { accessKeyId, secretAccessKey: await secretAccessKeyOf(secrets, accessKeyId) };
}

/** 40 characters, as AWS's are. They need no escaping in a URL, which is where Celery wants them. */
export async function secretAccessKeyOf(secrets: Secrets, accessKeyId: string): Promise<string> {
  return (await secrets.derive('key for SQS', accessKeyId)).toString('hex', 0, 20);
}

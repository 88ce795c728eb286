import { createHmac, timingSafeEqual } from 'node:crypto';
import type { ClaimedJob } from '../../contract/index.ts';
import type { Secrets } from '../../engine/keys/secrets.ts';
import type { Lease } from '../../engine/leases/batches.ts';
import { SqsError } from '../errors.ts';
import type { SqsQueue } from '../queue-book.ts';

/** A UUID, as some libraries insist. It begins like the database's own, and its other digits spell the job's id. */
export function messageIdOf({ installation }: SqsQueue, jobId: string): string {
  const digits = jobId.padStart(18, '0');
  return `${installation.slice(0, 13)}-4${digits.slice(0, 3)}-8${digits.slice(3, 6)}-${digits.slice(6)}`;
}

/** Of one width, so that they also rise as text. */
export const sequenceNumberOf = (jobId: string): string => jobId.padStart(20, '0');

export interface Receipt extends Lease {
  readonly attempt: number;
  readonly handle: string;
}

const SEAL_CHARACTERS = 22;
const HANDLE = /^(\d{1,19})_(\d{1,10})_([0-9a-f-]{36})_([\w-]{22})$/;

const handlesBySecrets = new WeakMap<Secrets, Handles>();

/** Receipt handles. One outlives its lease token, which the database forgets, so a seal proves that we gave it out. */
export class Handles {
  readonly #key: Buffer;

  private constructor(key: Buffer) {
    this.#key = key;
  }

  static async of(secrets: Secrets): Promise<Handles> {
    const handles = handlesBySecrets.get(secrets) ?? new Handles(await secrets.derive('receipt handle'));
    handlesBySecrets.set(secrets, handles);
    return handles;
  }

  write({ queue, id, attempt, leaseToken }: ClaimedJob): string {
    const facts = `${id}_${attempt}_${leaseToken}`;
    return `${facts}_${this.#seal(queue, facts)}`;
  }

  /** As in SQS, a batch's refusal quotes the handle. */
  read(queue: string, handle: string, inBatch: boolean): Receipt {
    const [, id = '', attempt, leaseToken = '', seal] = HANDLE.exec(handle) ?? [];
    const expected = this.#seal(queue, `${id}_${attempt}_${leaseToken}`);
    if (seal && timingSafeEqual(Buffer.from(seal), Buffer.from(expected))) {
      return { id, attempt: Number(attempt), leaseToken, handle };
    }
    const fault = inBatch ? `"${handle.slice(0, 1024)}" is not a valid receipt handle` : 'is invalid';
    throw new SqsError('ReceiptHandleIsInvalid', `The input receipt handle ${fault}.`);
  }

  #seal(queue: string, facts: string): string {
    return createHmac('sha256', this.#key)
      .update(`${queue} ${facts}`)
      .digest('base64url')
      .slice(0, SEAL_CHARACTERS);
  }
}

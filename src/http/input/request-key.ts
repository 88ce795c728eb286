import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { IdempotencyHeader, type Schema } from '../../contract/index.ts';
import { BadField } from './bad-field.ts';
import { stringCheck } from './scalars.ts';

/** A few milliseconds of hashing. */
const SLICE_BYTES = 2 * 1024 * 1024;

const check = stringCheck(IdempotencyHeader.properties['Idempotency-Key'] as Schema);

export function idempotencyKeyOf(headers: IncomingHttpHeaders): string | undefined {
  const key = headers['idempotency-key'] as string | undefined;
  try {
    return key === undefined ? undefined : check(key);
  } catch (error) {
    throw error instanceof BadField ? error.within('Idempotency-Key').toProblem() : error;
  }
}

/** Of a request to this route, with this queue in its path if it has one. A long body lets other requests in. */
export async function fingerprintOf(operationId: string, queue: string, body: Buffer): Promise<string> {
  const hash = createHash('sha256').update(`${operationId} ${queue}\n`);
  let rest = body;
  for (; rest.length > SLICE_BYTES; rest = rest.subarray(SLICE_BYTES)) {
    hash.update(rest.subarray(0, SLICE_BYTES));
    await nextTurn();
  }
  return hash.update(rest).digest('hex').slice(0, 32);
}

import type { IncomingMessage } from 'node:http';
import { LIMITS, Problem } from '../../contract/index.ts';
import type { Ticket } from '../admission.ts';

const EMPTY = Buffer.alloc(0);

const tooLarge = (most: number): Problem =>
  new Problem('too_large', `The body is over the limit of ${most} bytes. Split the request.`);

/**
 * Collects a body. Bytes are charged as they arrive, so a sender that promises much and stalls takes no
 * room from others. After a refusal the rest is read and dropped, so that the sender gets to see the answer.
 */
export function receiveBody(
  request: IncomingMessage,
  ticket: Pick<Ticket, 'expectBytes' | 'addBytes'>,
  most: number = LIMITS.bodyBytes,
): Promise<Buffer> {
  const declared = Number(request.headers['content-length'] ?? 0);
  if (declared > most) throw tooLarge(most);
  ticket.expectBytes(declared);

  return new Promise((resolve, reject) => {
    let body: Buffer = EMPTY;
    let size = 0;
    const onData = (chunk: Buffer): void => {
      try {
        if (size + chunk.length > most) throw tooLarge(most);
        ticket.addBytes(chunk.length);
        body = size === 0 ? chunk : append(body, size, chunk, declared || most);
        size += chunk.length;
      } catch (error) {
        abandon(error);
      }
    };
    const onEnd = (): void => {
      resolve(size === body.length ? body : body.subarray(0, size));
      body = EMPTY;
    };
    const abandon = (error: unknown): void => {
      request.off('data', onData).off('end', onEnd);
      body = EMPTY;
      reject(error);
    };
    const onCut = (): void => abandon(new Problem('invalid_request', 'The body was cut short.'));

    if (request.destroyed) onCut();
    else request.on('data', onData).on('end', onEnd).on('error', onCut);
  });
}

/** Copies, because a list of chunks would take a hundred times the room of a body sent byte by byte. */
function append(body: Buffer, size: number, chunk: Buffer, longest: number): Buffer {
  const needed = size + chunk.length;
  const roomy = needed <= body.length ? body : Buffer.allocUnsafe(Math.min(2 * needed, longest));
  if (roomy !== body) body.copy(roomy, 0, 0, size);
  chunk.copy(roomy, size);
  return roomy;
}

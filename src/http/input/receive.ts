import type { IncomingMessage } from 'node:http';
import { LIMITS, Problem } from '../../contract/index.ts';
import type { Ticket } from '../admission.ts';

const tooLarge = (): Problem =>
  new Problem('too_large', `The body is over the limit of ${LIMITS.bodyBytes} bytes. Split the request.`);

/**
 * Collects a body. Bytes are charged as they arrive, so a sender that promises much and stalls takes no
 * room from others. After a refusal the rest is read and dropped, so that the sender gets to see the answer.
 */
export function receiveBody(request: IncomingMessage, ticket: Ticket): Promise<Buffer> {
  const declared = Number(request.headers['content-length'] ?? 0);
  if (declared > LIMITS.bodyBytes) throw tooLarge();
  ticket.expectBytes(declared);

  return new Promise((resolve, reject) => {
    let chunks: Buffer[] = [];
    let size = 0;
    const onData = (chunk: Buffer): void => {
      try {
        size += chunk.length;
        if (size > LIMITS.bodyBytes) throw tooLarge();
        ticket.addBytes(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        abandon(error);
      }
    };
    const onEnd = (): void => {
      resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
      chunks = [];
    };
    const abandon = (error: unknown): void => {
      request.off('data', onData).off('end', onEnd);
      chunks = [];
      reject(error);
    };
    const onCut = (): void => abandon(new Problem('invalid_request', 'The body was cut short.'));

    if (request.destroyed) onCut();
    else request.on('data', onData).on('end', onEnd).on('error', onCut);
  });
}

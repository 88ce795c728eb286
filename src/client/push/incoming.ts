import { joined } from './bytes.ts';
import type { DeliveryHeaders } from './verifier.ts';

/** A request, whichever server it came through. */
export interface Incoming {
  method: string | undefined;
  headers: DeliveryHeaders;
  /** Undefined if something else has read it. */
  chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array> | undefined;
  /** Aborted when the caller hangs up. */
  readonly signal: AbortSignal;
}

export function fromFetch(request: Request): Incoming {
  return {
    method: request.method,
    headers: request.headers,
    chunks: request.bodyUsed ? undefined : chunksOf(request.body),
    // A getter keeps the request alive. Once that is collected, Node no longer aborts its signal.
    get signal() {
      return request.signal;
    },
  };
}

/** Gives undefined as soon as there are too many bytes. The rest is not cancelled, which could cut off the answer. */
export async function readUpTo(
  chunks: NonNullable<Incoming['chunks']>,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    size += next.value.length;
    if (size > maxBytes) return undefined;
    parts.push(next.value);
  }
  return joined(parts);
}

/** Not every runtime can iterate a stream. */
async function* chunksOf(body: Request['body']): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) yield next.value;
}

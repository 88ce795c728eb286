import type { Answer } from './answers.ts';
import type { Incoming } from './incoming.ts';

/** What is used of `IncomingMessage`, spelled out so that a project needs no `@types/node`. */
export interface NodeRequest extends AsyncIterable<Uint8Array> {
  method?: string | undefined;
  headers: Record<string, string | string[] | undefined>;
  readonly readableDidRead: boolean;
  readonly complete: boolean;
  body?: unknown;
  rawBody?: unknown;
}

/** What is used of `ServerResponse`. */
export interface NodeResponse {
  readonly destroyed: boolean;
  readonly headersSent: boolean;
  once(event: 'close', listener: () => void): unknown;
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body: string): unknown;
}

export function fromNode(request: NodeRequest, response: NodeResponse): Incoming {
  const closed = new AbortController();
  if (response.destroyed) closed.abort();
  response.once('close', () => closed.abort());
  // Some parsers keep the bytes: `express.raw()` in `body`, and some hosts of functions in `rawBody`.
  const kept = [request.rawBody, request.body].find((body) => ArrayBuffer.isView(body)) as
    | Uint8Array
    | undefined;
  const unread = request.readableDidRead ? undefined : request[Symbol.asyncIterator]();
  const { method, headers } = request;
  return { method, headers, chunks: kept ? [kept].values() : unread, signal: closed.signal };
}

export function sendToNode(
  { status, headers, body }: Answer,
  request: NodeRequest,
  response: NodeResponse,
): void {
  // A framework's own time-out may have answered.
  if (response.headersSent) return;
  // Another request cannot follow a body that was left half read.
  response.writeHead(status, request.complete ? headers : { ...headers, connection: 'close' });
  response.end(body);
}

import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Problem } from '../contract/index.ts';
import { SMALL_ANSWER } from '../engine/room.ts';
import { isFromSqsClient, protocolOf } from '../sqs/wire/recognise.ts';
import { errorReply, type Reply, sqsErrorFor } from '../sqs/wire/replies.ts';
import { PROBLEM_TYPE, problemText } from './problems.ts';

/** So that a reader cannot trickle for ever, it has the time of one stall, and one more for each such part. */
const BYTES_PER_STALL = 8 * 1024 * 1024;
const EXPOSED = 'access-control-expose-headers';

/** What an answer counts against while its caller reads it. */
export interface Account {
  holdAnswer(bytes: number): void;
  release(): void;
}

/** Writes answers. */
export class Responder {
  readonly #draining: AbortSignal;
  readonly #stallMs: number;

  constructor(draining: AbortSignal, stallSeconds: number) {
    this.#draining = draining;
    this.#stallMs = stallSeconds * 1000;
  }

  /** Releases the account when the answer has left the process. */
  succeed(response: ServerResponse, contentType: string, parts: string[], account: Account): void {
    this.#holdUntilSent(response, this.#send(response, 200, { 'content-type': contentType }, parts), account);
  }

  /** The same for an answer in SQS's terms. A refusal is small, and has no account. */
  reply(response: ServerResponse, { status, headers, text }: Reply, account?: Account): void {
    // A page's SDK can read only the headers that are named here.
    if (response.hasHeader(EXPOSED)) headers[EXPOSED] = 'x-amzn-RequestId, x-amzn-query-error, Date';
    const unsent = this.#send(response, status, headers, [text]);
    if (account) this.#holdUntilSent(response, unsent, account);
  }

  refuse(response: ServerResponse, problem: Problem): void {
    if (isFromSqsClient(response.req)) {
      this.reply(response, errorReply(protocolOf(response.req), sqsErrorFor(problem)));
      return;
    }
    const headers: OutgoingHttpHeaders = { 'content-type': PROBLEM_TYPE };
    if (problem.code === 'unavailable' || problem.code === 'queue_full') headers['retry-after'] = '1';
    if (problem.code === 'unauthorized') headers['www-authenticate'] = 'Bearer';
    this.#send(response, problem.status, headers, [problemText(problem, problem.status)]);
  }

  #holdUntilSent(response: ServerResponse, bytes: number, account: Account): void {
    if (bytes === 0 || response.req.socket.destroyed) {
      account.release();
      return;
    }
    account.holdAnswer(bytes);
    const deadline = setTimeout(() => response.destroy(), this.#stallMs * (1 + bytes / BYTES_PER_STALL));
    response.once('close', () => {
      clearTimeout(deadline);
      account.release();
    });
  }

  /** Gives the bytes that stay in memory until the caller has read them. */
  #send(response: ServerResponse, status: number, headers: OutgoingHttpHeaders, parts: string[]): number {
    const text = parts[0] ?? '';
    const small = parts.length === 1 && text.length <= SMALL_ANSWER;
    // Copies, since a part may be a slice that keeps a much longer text in memory.
    const body = small ? [] : parts.map((part) => Buffer.from(part));
    const bytes = body.reduce((total, part) => total + part.length, 0);
    headers['content-length'] = small ? Buffer.byteLength(text) : bytes;
    if (response.req.method === 'GET') headers['cache-control'] = 'no-store';
    if (this.#draining.aborted) headers.connection = 'close';
    response.writeHead(status, headers);

    if (small) {
      response.end(text);
      return 0;
    }
    const last = body.pop();
    for (const part of body) response.write(part);
    // Node takes an ended answer's connection for idle, and at shutdown would cut it before it is flushed.
    response.write(last, () => response.end());
    response.setTimeout(this.#stallMs, () => response.destroy());
    return bytes;
  }
}

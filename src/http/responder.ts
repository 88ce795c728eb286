import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Problem } from '../contract/index.ts';
import { PROBLEM_TYPE, problemText } from './problems.ts';

/** An answer up to this long fits the socket's buffer, so it has left the process once it is written. */
const SMALL_ANSWER = 16_384;

/** Writes answers. */
export class Responder {
  readonly #closing: AbortSignal;
  readonly #stallMs: number;

  constructor(closing: AbortSignal, stallSeconds: number) {
    this.#closing = closing;
    this.#stallMs = stallSeconds * 1000;
  }

  succeed(response: ServerResponse, contentType: string, text: string): void {
    this.#send(response, 200, { 'content-type': contentType }, text);
  }

  refuse(response: ServerResponse, problem: Problem): void {
    const headers: OutgoingHttpHeaders = { 'content-type': PROBLEM_TYPE };
    if (problem.code === 'unavailable') headers['retry-after'] = '1';
    if (problem.code === 'unauthorized') headers['www-authenticate'] = 'Bearer';
    this.#send(response, problem.status, headers, problemText(problem, problem.status));
  }

  #send(response: ServerResponse, status: number, headers: OutgoingHttpHeaders, text: string): void {
    const body = text.length <= SMALL_ANSWER ? text : Buffer.from(text);
    headers['content-length'] = Buffer.byteLength(body);
    if (response.req.method === 'GET') headers['cache-control'] = 'no-store';
    if (this.#closing.aborted) headers.connection = 'close';
    response.writeHead(status, headers);

    if (typeof body === 'string') {
      response.end(body);
      return;
    }
    // Node takes an ended answer's connection for idle, and at shutdown would cut it before it is flushed.
    response.write(body, () => response.end());
    response.setTimeout(this.#stallMs, () => response.destroy());
  }
}

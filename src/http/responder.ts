import type { FastifyReply } from 'fastify';
import type { Problem } from '../contract/index.ts';
import { PROBLEM_TYPE, problemText } from './problems.ts';

/** An answer up to this long fits the socket's buffer, so it has left the process once it is written. */
const SMALL_ANSWER = 16_384;

type Headers = Record<string, string>;

/** Writes answers. It hijacks only where it must: the saving is too small to matter (bench/http-layer.md). */
export class Responder {
  readonly #closing: AbortSignal;
  readonly #stallMs: number;

  constructor(closing: AbortSignal, stallSeconds: number) {
    this.#closing = closing;
    this.#stallMs = stallSeconds * 1000;
  }

  succeed(reply: FastifyReply, contentType: string, text: string): void {
    const headers = this.#headers(reply, contentType);
    if (text.length <= SMALL_ANSWER) reply.code(200).headers(headers).send(text);
    else this.#sendLarge(reply, headers, Buffer.from(text));
  }

  refuse(reply: FastifyReply, problem: Problem): void {
    // As bytes, or Fastify would add a charset to the type.
    const body = Buffer.from(problemText(problem, problem.status));
    reply.code(problem.status).headers(this.#problemHeaders(reply, problem)).send(body);
  }

  /** For a request that reaches no operation. It leaves out the headers that hooks add for static files. */
  refuseWithoutHooks(reply: FastifyReply, problem: Problem): void {
    const body = Buffer.from(problemText(problem, problem.status));
    const headers = { ...this.#problemHeaders(reply, problem), 'content-length': body.length };
    reply.hijack().raw.writeHead(problem.status, headers).end(body);
  }

  /**
   * `reply.send` would end the answer at once. Node then takes its connection for idle, and at shutdown would
   * cut it before it is flushed.
   */
  #sendLarge(reply: FastifyReply, headers: Headers, body: Buffer): void {
    const response = reply.hijack().raw;
    response.writeHead(200, { ...headers, 'content-length': body.length });
    response.write(body, () => response.end());
    response.setTimeout(this.#stallMs, () => response.destroy());
  }

  #problemHeaders(reply: FastifyReply, { code }: Problem): Headers {
    const headers = this.#headers(reply, PROBLEM_TYPE);
    if (code === 'unavailable') headers['retry-after'] = '1';
    if (code === 'unauthorized') headers['www-authenticate'] = 'Bearer';
    return headers;
  }

  #headers(reply: FastifyReply, contentType: string): Headers {
    const headers: Headers = { 'content-type': contentType };
    if (reply.request.method === 'GET') headers['cache-control'] = 'no-store';
    if (this.#closing.aborted) headers.connection = 'close';
    return headers;
  }
}

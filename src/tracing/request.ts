import type { IncomingMessage } from 'node:http';
import { ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import { DatabaseError } from '../db/database.ts';
import type { Engine } from '../engine/engine.ts';
import {
  type Exchange,
  fieldsOf,
  httpAttributes,
  jobAttributes,
  jobsOf,
  type Operation,
} from './attributes.ts';
import { parentsOf } from './parents.ts';
import { watched } from './statements.ts';

/** A bulk action may run thousands. */
const MOST_STATEMENT_SPANS = 50;

/** The spans of one request. They are made once its body has been read, which may name their parent. */
export class RequestTrace {
  readonly #tracer: Tracer;
  #operation: Operation;
  readonly #request: IncomingMessage;
  /** `Date.now()` has only whole milliseconds, so it is read once, and the finer clock goes on from there. */
  readonly #clockOffset = Date.now() - performance.now();
  readonly #startTime = this.#now();
  #span: Span | undefined;
  #statements = 0;

  constructor(tracer: Tracer, operation: Operation, request: IncomingMessage) {
    this.#tracer = tracer;
    this.#operation = operation;
    this.#request = request;
  }

  /** For a request whose operation is known only from its body. */
  of(operation: Operation): this {
    this.#operation = operation;
    return this;
  }

  async handle<Call extends Exchange & { engine: Engine }, Answer>(
    call: Call,
    handle: (call: Call) => Promise<Answer>,
  ): Promise<Answer> {
    const span = this.#open(call);
    if (!span.isRecording()) return handle(call);

    const db = watched(call.engine.db, (label, run) => this.#statement(span, label, run));
    const began = this.#now();
    let answer: Answer | undefined;
    try {
      answer = await handle({ ...call, engine: { ...call.engine, db } });
      return answer;
    } finally {
      span.setAttribute('leasehold.handling.duration', (this.#now() - began) / 1000);
      span.setAttributes(jobAttributes(this.#operation, { ...call, answer }));
    }
  }

  end(status: number, params: unknown, problem?: string): void {
    const span =
      this.#span ?? this.#open({ params }).setAttributes(jobAttributes(this.#operation, { params }));
    span.setAttributes({ 'http.response.status_code': status, 'leasehold.problem.code': problem });
    if (status >= 500)
      span.setAttribute('error.type', String(status)).setStatus({ code: SpanStatusCode.ERROR });
    span.end(this.#now());
  }

  #open({ params, body }: Exchange): Span {
    const { path, operationId, traffic } = this.#operation;
    const newJobs = traffic === 'enqueue' ? (jobsOf(body) ?? [fieldsOf(body)]) : [];
    const { parent, links } = parentsOf(this.#request.headers, newJobs);
    const attributes = {
      ...httpAttributes(this.#operation, this.#request, params),
      'leasehold.operation': operationId,
    };
    const options = { kind: SpanKind.SERVER, startTime: this.#startTime, attributes, links };
    this.#span = this.#tracer.startSpan(`${this.#request.method} ${path}`, options, parent);
    return this.#span;
  }

  async #statement<Result>(parent: Span, label: string, run: () => Promise<Result>): Promise<Result> {
    if (++this.#statements > MOST_STATEMENT_SPANS) return run();
    const attributes = { 'db.system.name': 'postgresql', 'db.query.summary': label };
    const options = { kind: SpanKind.CLIENT, startTime: this.#now(), attributes };
    const span = this.#tracer.startSpan(label, options, trace.setSpan(ROOT_CONTEXT, parent));
    try {
      return await run();
    } catch (error) {
      const sqlState = error instanceof DatabaseError ? error.sqlState : undefined;
      span.setAttributes({ 'db.response.status_code': sqlState });
      // Those are how SQL refuses a request.
      if (!sqlState?.startsWith('LH')) {
        span.setAttribute('error.type', sqlState ?? '_OTHER').setStatus({ code: SpanStatusCode.ERROR });
      }
      throw error;
    } finally {
      span.end(this.#now());
    }
  }

  #now(): number {
    return this.#clockOffset + performance.now();
  }
}

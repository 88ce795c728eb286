import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Holding } from '../policy/allowance.ts';
import { type Answer, isSuccess } from './answers/answer.ts';
import type { Pool } from './memory.ts';
import type { Connection, Connections } from './network/connections.ts';
import type { PushRequest } from './request.ts';

/** A body up to this long needs no room, and no more than this is read of a failure's. */
const SMALL_BODY = 4096;
/** The status of a failure has said what matters, so its body is not waited for long. */
const FAILURE_BODY_MS = 1000;
const MOST_INTERIM_ANSWERS = 10;
const NO_BYTES: Buffer = Buffer.alloc(0);

type Controller = Dispatcher.DispatchController;

/** What one queue's exchanges share. */
export interface Channel {
  readonly connections: Connections;
  readonly answers: Pool;
  readonly resultBytes: number;
}

/** One request and its answer, bounded in time and in size. It calls back once, unless it is aborted. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #startedAt = performance.now();
  readonly #channel: Channel;
  readonly #request: PushRequest;
  readonly #holding: Holding;
  readonly #done: (answer: Answer) => void;
  /** Undefined once it is over. */
  #connection: Connection | undefined;
  #timer: NodeJS.Timeout;
  #timeoutMs: number;
  #interimAnswers = 0;
  #status = 0;
  #headers: IncomingHttpHeaders = {};
  #body = NO_BYTES;
  #size = 0;
  #stopWaiting: (() => void) | undefined;

  /** `holding` grows to fit a long answer, and is for the caller to give back. */
  constructor(
    channel: Channel,
    { url, request, timeoutMs }: { url: URL; request: PushRequest; timeoutMs: number },
    holding: Holding,
    done: (answer: Answer) => void,
  ) {
    this.#channel = channel;
    this.#request = request;
    this.#holding = holding;
    this.#done = done;
    this.#timeoutMs = timeoutMs;
    this.#timer = setTimeout(Exchange.#timeOut, timeoutMs, this);
    this.#connection = channel.connections.take(url);
    this.#connection.send(request, this);
  }

  static #timeOut(exchange: Exchange): void {
    exchange.#end(exchange.#stopWaiting ? 'no room' : 'timeout');
  }

  abort(): void {
    this.#close()?.destroy();
  }

  /** By this method, undici knows which kind of handler it has. */
  onRequestStart(): void {}

  onResponseStart(_controller: Controller, status: number, headers: IncomingHttpHeaders): void {
    if (!this.#connection) return;
    if (status < 200) {
      if (++this.#interimAnswers > MOST_INTERIM_ANSWERS) this.#end(new Error('Endless interim answers'));
      return;
    }
    this.#status = status;
    this.#headers = headers;
    if (isSuccess(status) || performance.now() + FAILURE_BODY_MS > this.#startedAt + this.#timeoutMs) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(Exchange.#timeOut, FAILURE_BODY_MS, this);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (!this.#connection) return;
    this.#append(chunk);
    const most = isSuccess(this.#status) ? this.#channel.resultBytes : SMALL_BODY;
    const declared = Number(this.#headers['content-length']);
    if (this.#size > most || (isSuccess(this.#status) && declared > most)) this.#end('too large');
    else if (this.#size > SMALL_BODY && this.#holding.amount === 0)
      this.#makeRoom(controller, declared || most);
  }

  onResponseEnd(): void {
    const connection = this.#close();
    if (!connection) return;
    this.#channel.connections.keep(connection);
    this.#tell(undefined);
  }

  onResponseError(_controller: Controller, error: Error): void {
    const stale = this.#connection;
    if (!stale?.wasStale(error)) {
      this.#end(error);
      return;
    }
    stale.destroy();
    this.#connection = this.#channel.connections.open(stale.url);
    this.#connection.send(this.#request, this);
  }

  /** For the whole body at once. Answers that each held a part could wait for each other for ever. */
  #makeRoom(controller: Controller, bytes: number): void {
    if (this.#stopWaiting) return;
    if (this.#holding.fits(bytes)) {
      this.#holding.set(bytes);
      return;
    }
    controller.pause();
    this.#stopWaiting = this.#channel.answers.whenFits(this.#holding, bytes, () => {
      this.#stopWaiting = undefined;
      controller.resume();
    });
  }

  /** A list of chunks would take far more than their bytes, if they came one byte at a time. */
  #append(chunk: Buffer): void {
    const size = this.#size + chunk.length;
    if (this.#size === 0) this.#body = chunk;
    else {
      if (size > this.#body.length) {
        const length = Math.max(size, Math.min(2 * size, this.#holding.amount || SMALL_BODY));
        this.#body = Buffer.concat([this.#body.subarray(0, this.#size)], length);
      }
      chunk.copy(this.#body, this.#size);
    }
    this.#size = size;
  }

  #end(cut: Answer['cut']): void {
    if (!this.#connection) return;
    this.abort();
    this.#tell(cut);
  }

  #close(): Connection | undefined {
    const connection = this.#connection;
    this.#connection = undefined;
    clearTimeout(this.#timer);
    this.#stopWaiting?.();
    return connection;
  }

  #tell(cut: Answer['cut']): void {
    const body = this.#size === this.#body.length ? this.#body : this.#body.subarray(0, this.#size);
    this.#done({ status: this.#status, headers: this.#headers, body, cut });
  }
}

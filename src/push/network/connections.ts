import type { Socket } from 'node:net';
// Its dispatch takes a third less processor time for each request than node:http.
import { Client, type Dispatcher } from 'undici';
import { isClosed } from '../answers/failures.ts';
import { overlookContinue } from './continue.ts';
import type { Dial } from './dial.ts';

const LONGEST_IDLE_MS = 10_000;
/** Beyond a round trip, for a busy process to notice that a socket has closed. */
const NOTICE_MS = 250;

/** One socket, for one request at a time. It dials when it has to. */
export class Connection {
  readonly url: URL;
  readonly #client: Client;
  #socket: Socket | undefined;
  /** At least a round trip. */
  #dialMs = 0;
  #sentAt = 0;
  /** What its socket had read at the end of its latest answer, if it has carried one. */
  #bytesAnswered: number | undefined;

  constructor(url: URL, dial: Dial, onClosed: (connection: Connection) => void) {
    this.url = url;
    this.#client = new Client(url.origin, {
      // An exchange has one deadline for all its parts.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: LONGEST_IDLE_MS,
      connect: (_options, done) => {
        const dialledAt = performance.now();
        this.#bytesAnswered = undefined;
        this.#socket = dial(url, (error) => {
          this.#dialMs = performance.now() - dialledAt;
          if (error) done(error, null);
          else done(null, this.#socket as Socket);
        });
      },
    });
    this.#client.on('connect', () => overlookContinue(this.#socket as Socket));
    this.#client.on('disconnect', () => onClosed(this));
  }

  send(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.#sentAt = performance.now();
    this.#client.dispatch(request, handler);
  }

  noteAnswer(): void {
    this.#bytesAnswered = this.#socket?.bytesRead;
  }

  /** Whether this error looks as if the receiver closed a kept socket before it had read the request. */
  wasStale(error: NodeJS.ErrnoException): boolean {
    const isSilent = this.#bytesAnswered !== undefined && this.#bytesAnswered === this.#socket?.bytesRead;
    return isSilent && isClosed(error) && performance.now() - this.#sentAt <= this.#dialMs + NOTICE_MS;
  }

  /** At any stage, even during the lookup. */
  destroy(): void {
    this.#client.destroy(() => {});
    this.#socket?.destroy();
  }
}

/** One queue's idle connections. Queues share none, so that none waits for another's, even at the same origin. */
export class Connections {
  readonly #dial: Dial;
  #idle: Connection[] = [];

  constructor(dial: Dial) {
    this.#dial = dial;
  }

  /** The one that was used last, so that those which are not needed time out. */
  take(url: URL): Connection {
    for (let connection = this.#idle.pop(); connection; connection = this.#idle.pop()) {
      if (connection.url === url) return connection;
      connection.destroy();
    }
    return this.open(url);
  }

  open(url: URL): Connection {
    return new Connection(url, this.#dial, this.#forget);
  }

  keep(connection: Connection): void {
    connection.noteAnswer();
    this.#idle.push(connection);
  }

  close(): void {
    for (const connection of this.#idle.splice(0)) connection.destroy();
  }

  readonly #forget = (closed: Connection): void => {
    const index = this.#idle.indexOf(closed);
    if (index !== -1) this.#idle.splice(index, 1);
  };
}

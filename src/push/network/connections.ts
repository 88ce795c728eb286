import type { Socket } from 'node:net';
// Its dispatch takes a third less processor time for each request than node:http.
import { Client, type Dispatcher } from 'undici';
import type { Dial } from './dial.ts';

const LONGEST_IDLE_MS = 10_000;

/** One socket, for one request at a time. It dials when it has to. */
export class Connection {
  readonly url: URL;
  /** Its socket has carried an answer, so the receiver may close it as idle at any moment. */
  isReused = false;
  readonly #client: Client;
  #socket: Socket | undefined;

  constructor(url: URL, dial: Dial, onClosed: (connection: Connection) => void) {
    this.url = url;
    this.#client = new Client(url.origin, {
      // An exchange has one deadline for all its parts.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: LONGEST_IDLE_MS,
      connect: (_options, done) => {
        this.isReused = false;
        this.#socket = dial(url, (error) => (error ? done(error, null) : done(null, this.#socket as Socket)));
      },
    });
    this.#client.on('disconnect', () => onClosed(this));
  }

  send(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.#client.dispatch(request, handler);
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
    connection.isReused = true;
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

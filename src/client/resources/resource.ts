import type { Call, CallOptions, Connection } from '../connection.ts';

/** One area of the API. */
export class Resource {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  protected send<Answer>(call: Call, options: CallOptions | undefined): Promise<Answer> {
    return this.#connection.send(call, options);
  }
}

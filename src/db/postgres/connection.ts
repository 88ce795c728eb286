import type pg from 'pg';
import type { Send } from '../driver.ts';
import { toDatabaseError, unavailable } from '../errors.ts';
import { parserFor } from '../values.ts';

const CONNECT_SECONDS = 5;
/** The server's own timeout gets this long to arrive, since it leaves the connection usable. */
const GRACE_SECONDS = 1;

/** How long anything waits for a connection, whether a new one or one that is in use. */
export function connectMs(timeoutSeconds: number): number {
  return Math.min(CONNECT_SECONDS, timeoutSeconds) * 1000;
}

export function clientConfig(url: string, timeoutSeconds: number): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'leasehold',
    connectionTimeoutMillis: connectMs(timeoutSeconds),
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    types: { getTypeParser: parserFor as typeof pg.types.getTypeParser },
  };
}

/** A client whose statements have a deadline. */
export class Connection {
  readonly #client: pg.Client;
  readonly #deadlineSeconds: number;
  /** It failed in a way that may be true of its neighbours too: silent, cut or read-only. */
  lost = false;
  /** Not behind a pooler, where the next statement may get another session. */
  keepsPrepared = false;

  constructor(client: pg.Client, timeoutSeconds: number) {
    this.#client = client;
    this.#deadlineSeconds = timeoutSeconds + GRACE_SECONDS;
    client.on('error', () => {
      this.lost = true;
    });
  }

  readonly send: Send = ({ label, text, slow, preparedAs }, values, shape) =>
    new Promise((resolve, reject) => {
      if (this.lost) return reject(unavailable('the connection was lost', label));
      const deadline = slow
        ? undefined
        : setTimeout(() => {
            this.destroy();
            reject(unavailable(`no answer within ${this.#deadlineSeconds} s`, label));
          }, this.#deadlineSeconds * 1000);
      const name = this.keepsPrepared ? preparedAs : undefined;
      const query = {
        name,
        text,
        values: values as unknown[],
        rowMode: shape === 'array' ? shape : undefined,
      };
      this.#client.query(query, (thrown: Error | null, result: pg.QueryResult | pg.QueryResult[]) => {
        clearTimeout(deadline);
        if (!thrown) return resolve((Array.isArray(result) ? result.at(-1) : result)?.rows ?? []);
        const error = toDatabaseError(thrown, label);
        if (error.unavailable) this.destroy();
        reject(error);
      });
    });

  /** A pooler makes up the process id that it gives a client. */
  isPooled(backendPid: number): boolean {
    return backendPid !== (this.#client as pg.Client & { processID: number }).processID;
  }

  /** Without the goodbye, which a half-open socket would never answer. */
  destroy(): void {
    this.lost = true;
    this.#client.connection.stream.destroy();
  }
}

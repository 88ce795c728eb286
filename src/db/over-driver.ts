import { drizzle } from 'drizzle-orm/pg-proxy';
import {
  type Database,
  DatabaseError,
  type Orm,
  type Queryable,
  type Statement,
  type StatementListener,
} from './database.ts';
import type { Driver, Send } from './driver.ts';
import { toDatabaseError } from './errors.ts';

const NO_VALUES: readonly unknown[] = [];

/** Adds what both drivers share: timing, and Drizzle on the same path as hand-written statements. */
export function databaseOver(driver: Driver): Database {
  const listeners: StatementListener[] = [];

  function timed(send: Send): Send {
    return async (statement, values, shape) => {
      const started = performance.now();
      let failure: DatabaseError | undefined;
      try {
        return await send(statement, values, shape);
      } catch (error) {
        failure = toDatabaseError(error, statement.label);
        throw failure;
      } finally {
        const seconds = (performance.now() - started) / 1000;
        for (const listener of listeners) listener(statement.label, seconds, failure);
      }
    };
  }

  return {
    ...queryable(timed(driver.send)),
    kind: driver.kind,
    transaction: (work) => driver.transaction((send) => work(queryable(timed(send)))),
    runAlone: async (statement) => void (await timed(driver.sendAlone)(statement, NO_VALUES, 'array')),
    onStatement: (listener) => void listeners.push(listener),
    pool: () => driver.pool(),
    close: () => driver.close(),
  };
}

function queryable(send: Send): Queryable {
  return {
    query: <Row>(statement: Statement, values = NO_VALUES) =>
      send(statement, values, 'object') as Promise<Row[]>,

    async orm<Result>(label: string, run: (orm: Orm) => PromiseLike<Result>): Promise<Result> {
      const orm = drizzle(async (text, values, method) => ({
        rows: await send({ label, text }, values, method === 'all' ? 'array' : 'object'),
      }));
      try {
        return await run(orm);
      } catch (error) {
        // Drizzle wraps our error in one that quotes the statement and its values.
        throw error instanceof Error && error.cause instanceof DatabaseError ? error.cause : error;
      }
    },
  };
}

import pg from 'pg';
import { cleanUp } from '../support/index.ts';

/** A connection of an application that shares the database. */
export async function connectApplication(database) {
  const client = new pg.Client(database.url);
  await client.connect();
  cleanUp(() => client.end());
  return {
    client,
    sql: (text) => client.query(text),
    async enqueue(queue, options = {}) {
      const { rows } = await client.query('select leasehold.enqueue($1, $2, $3) as id', [
        queue,
        '1',
        options,
      ]);
      return rows[0].id;
    },
  };
}

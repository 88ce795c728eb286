import pg from 'pg';
import { type Postgres, queryOnce } from './postgres.ts';

/** A pool, with the two ways in which the benchmark asks questions. */
export class Sql implements AsyncDisposable {
  readonly url: string;
  readonly pool: pg.Pool;

  constructor(url: string) {
    this.url = url;
    this.pool = new pg.Pool({ connectionString: url, max: 4 });
    // An idle connection that is cut off is replaced; a query that fails still rejects.
    this.pool.on('error', () => {});
  }

  async rows<Row extends object>(text: string, values: unknown[] = []): Promise<Row[]> {
    return (await this.pool.query<Row>(text, values)).rows;
  }

  async number(text: string, values: unknown[] = []): Promise<number> {
    return Number((await this.pool.query({ text, values, rowMode: 'array' })).rows[0]?.[0]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool.end();
  }
}

let created = 0;

/** An empty database, dropped after use so that its vacuuming does not fall on the next measurement. */
export async function createDatabase(postgres: Postgres): Promise<Sql> {
  const name = `bench_${++created}`;
  await queryOnce(postgres.url, `create database ${name}`);
  const sql = new Sql(new URL(name, postgres.url).href);
  return Object.assign(sql, {
    async [Symbol.asyncDispose](): Promise<void> {
      await sql.pool.end();
      await queryOnce(postgres.url, `drop database ${name} with (force)`);
    },
  });
}

import { describe, inject, test } from 'vitest';

/** What the global setup chose: `{ migrations, template, serverUrl?, poolerHost? }`. */
export const run = inject('run');

export const onPostgres = run.serverUrl !== undefined;

/** A `describe` that says what it lacks when it is skipped. Its body does not run then, so it may start things. */
export function describeIf(present, need) {
  return (name, body) => (present ? describe(name, body) : test.skip(`${name} (needs ${need})`));
}

/** For tests that need several connections, a socket to the database, or a separate process on it. */
export const describePostgres = describeIf(onPostgres, 'PostgreSQL');

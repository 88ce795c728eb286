import { setTimeout as pause } from 'node:timers/promises';
import pg from 'pg';

const REST_MS = 50;
/** What a rest and a commit take at most on a machine with time to spare. */
const USUAL_MS = REST_MS + 20;
/** It writes to the log, so that the commit waits for the standby, and touches no table that could be locked. */
const COMMIT = `select pg_logical_emit_message(true, 'pulse', '')`;

/**
 * Measures the machine's own stalls, by how late a timer and an empty commit are. It runs in the process of the
 * proxies and the bystander, and uses nothing of Leasehold's. Gives the function that stops it.
 */
export function startPulse(database, onStall) {
  let stopped = false;

  async function beat(connection) {
    await connection.connect();
    while (!stopped) {
      const from = Date.now() + USUAL_MS;
      await pause(REST_MS);
      await connection.query(COMMIT);
      if (Date.now() > from) onStall({ from, to: Date.now() });
    }
  }

  const beating = (async () => {
    for (; !stopped; await pause(REST_MS)) {
      const connection = new pg.Client(database.url).on('error', () => {});
      // It fails only when a fault has stopped the database, which is on record already.
      await beat(connection).catch(() => {});
      await connection.end();
    }
  })();

  return () => {
    stopped = true;
    return beating;
  };
}

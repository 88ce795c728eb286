import type { Queryable } from './database.ts';

const BEGIN = {
  label: 'migrate',
  text: `set local statement_timeout = 0; set local lock_timeout = 0;
    select set_config('role', tableowner, true) from pg_tables
    where schemaname = 'leasehold' and tablename = 'migrations'
      and tableowner <> current_user and pg_has_role(tableowner, 'member')`,
};

/** The limit is what frees the locks of an instance that has frozen, so it is renewed and never lifted. */
const MAY_IDLE = { label: 'migrate', text: `set local idle_in_transaction_session_timeout = '10s'` };
const RENEW_MS = 1000;

/**
 * Lifts the limits on statements for a transaction that makes tables or functions. If an administrator is
 * migrating for the service's role, it also takes that role, or the service could not use what is made.
 */
export async function beginSchemaChange(transaction: Queryable): Promise<void> {
  await transaction.query(BEGIN);
}

/**
 * Keeps a transaction open while its instance waits for something else. It sends only SET, which takes no
 * snapshot: an index build that saw one would wait for this transaction, which waits for the build.
 */
export async function keepOpenDuring(transaction: Queryable, wait: () => Promise<unknown>): Promise<void> {
  await transaction.query(MAY_IDLE);
  let renewal: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    // If the transaction is lost, its next statement says so.
    renewal = renewal.then(() => transaction.query(MAY_IDLE)).catch(() => {});
  }, RENEW_MS);
  try {
    await wait();
  } finally {
    clearInterval(timer);
    await renewal;
  }
}

import type { Queryable } from './database.ts';

const BEGIN = {
  label: 'migrate',
  text: `set local statement_timeout = 0; set local lock_timeout = 0;
    select set_config('role', tableowner, true) from pg_tables
    where schemaname = 'leasehold' and tablename = 'migrations'
      and tableowner <> current_user and pg_has_role(tableowner, 'member')`,
};

const MAY_IDLE = { label: 'migrate', text: 'set local idle_in_transaction_session_timeout = 0' };

/**
 * Lifts the limits on statements for a transaction that makes tables or functions. If an administrator is
 * migrating for the service's role, it also takes that role, or the service could not use what is made.
 */
export async function beginSchemaChange(transaction: Queryable): Promise<void> {
  await transaction.query(BEGIN);
}

/** Only while it holds no table: the limit is what frees the locks of an instance that has frozen. */
export async function allowIdling(transaction: Queryable): Promise<void> {
  await transaction.query(MAY_IDLE);
}

import type { Database, Queryable, Statement } from '../database.ts';
import { keepOpenDuring } from '../schema-change.ts';
import { codeOf, type Step } from './files.ts';

const statement = (text: string): Statement => ({ label: 'migrate', text, slow: true });

const CONCURRENT = /^(create|create unique|drop) index concurrently /i;
const NEW_INDEX = /^create (?:unique )?index concurrently "?(\w+)"? on ("?leasehold"?\."?\w+"?)/i;

/** A step that makes or drops an index without stopping writes, which cannot be done in a transaction. */
export interface IndexChange {
  readonly code: string;
  /** Both only when it makes one. */
  readonly name: string | undefined;
  readonly table: string | undefined;
}

export function indexChangeOf({ statements }: Step): IndexChange | undefined {
  const code = codeOf(statements[0] as string);
  if (statements.length > 1 || !CONCURRENT.test(code)) return undefined;
  const [, name, table] = NEW_INDEX.exec(code) ?? [];
  return { code, name, table };
}

/**
 * Runs the step on a connection of its own, while `transaction` holds the migration's lock. It picks up after
 * an instance that died during the build. False if some index of the table is being built now.
 */
export async function changeIndex(
  db: Database,
  transaction: Queryable,
  { code, name, table }: IndexChange,
): Promise<boolean> {
  if (db.kind === 'embedded') {
    // It has one connection, and nobody else is using it.
    await transaction.query(statement(code.replace(/ concurrently/i, '')));
    return true;
  }
  const { building, valid } = name && table ? await inspect(transaction, name, table) : NOT_BEGUN;
  if (building) return false;
  await keepOpenDuring(transaction, async () => {
    if (valid === false) await db.runAlone(statement(`drop index concurrently leasehold."${name}"`));
    if (!valid) await db.runAlone(statement(code));
  });
  return true;
}

interface Progress {
  readonly building: boolean;
  /** False for what an interrupted build left, and null if there is no such index. */
  readonly valid: boolean | null;
}

const NOT_BEGUN: Progress = { building: false, valid: null };

/** Without bound values: with them, the transaction would keep a snapshot that the build then waits for. */
async function inspect(transaction: Queryable, name: string, table: string): Promise<Progress> {
  const [progress] = await transaction.query<Progress>(
    statement(`select
      exists (
        select from pg_stat_progress_create_index
        where datname = current_database() and relid = to_regclass('${table}')
      ) as building,
      (select indisvalid from pg_index where indexrelid = to_regclass('leasehold."${name}"')) as valid`),
  );
  return progress ?? NOT_BEGUN;
}

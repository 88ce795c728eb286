// Checks every SQL function against the tables without running it, and signatures.ts against the functions.
// It needs PostgreSQL's server programs with plpgsql_check (in Debian, postgresql-NN-plpgsql-check).
import type { Queryable } from '../src/db/database.ts';
import { openMigrated } from '../src/db/open.ts';
import { findPostgres, startCluster } from '../test/support/cluster.ts';
import { dropFirstReleaseFunctions } from './schema/first-release.ts';
import { assertSignaturesCurrent } from './schema/signatures.ts';

const statement = (text: string) => ({ label: 'check_sql', text });

const FUNCTIONS = statement(`select p.oid::text, proname as name, lanname as language
  from pg_proc p join pg_language l on l.oid = prolang where pronamespace = 'leasehold'::regnamespace order by 2`);

const FINDINGS = statement(`select lineno as line, level, concat_ws(': ', message, detail) as message
  from plpgsql_check_function_tb($1::oid::regprocedure, fatal_errors => false, extra_warnings => false,
    relid => coalesce((select tgrelid from pg_trigger where tgfoid = $1::oid), 0))`);

const VALIDATE = statement('select fmgr_sql_validator($1::oid)');

const WIDEN_TABLES = statement(`do $$ declare name text; begin
  for name in select tablename from pg_tables where schemaname = 'leasehold' loop
    execute format('alter table leasehold.%I add column from_a_later_build point', name);
  end loop;
end $$`);

async function faultsOf(db: Queryable, levels: RegExp): Promise<string[]> {
  const faults: string[] = [];
  const functions = await db.query<{ oid: string; name: string; language: string }>(FUNCTIONS);
  for (const { oid, name, language } of functions) {
    if (language === 'sql') {
      await db.query(VALIDATE, [oid]).catch((error: Error) => faults.push(`${name}: ${error.message}`));
      continue;
    }
    const findings = await db.query<{ line: number | null; level: string; message: string }>(FINDINGS, [oid]);
    for (const { line, level, message } of findings) {
      if (levels.test(level)) faults.push(`${name}${line ? `, line ${line}` : ''}: ${level}: ${message}`);
    }
  }
  console.log(`Checked ${functions.length} functions.`);
  return faults;
}

function report(faults: readonly string[]): void {
  for (const fault of faults) console.error(fault);
  if (faults.length > 0) process.exitCode = 1;
}

if (!findPostgres()) throw new Error("This check needs PostgreSQL's server programs, with plpgsql_check.");
const cluster = await startCluster();
try {
  const settings = { databaseUrl: cluster.url, dataDir: '', poolSize: 1, databaseTimeoutSeconds: 60 };
  const { db } = await openMigrated(settings);
  try {
    await db.query(statement('create extension plpgsql_check'));
    // With the first release's functions, which a new column can break by making a name ambiguous.
    const besideFirstRelease = await faultsOf(db, /^error/);
    await dropFirstReleaseFunctions(db);
    const faults = new Set([...besideFirstRelease, ...(await faultsOf(db, /^(error|warning)/))]);
    report([...faults]);
    await assertSignaturesCurrent(db);
    // These functions go on serving while a later build adds columns, so none may count on how many there are.
    await db.query(WIDEN_TABLES);
    const later = (await faultsOf(db, /^error/)).filter((fault) => !faults.has(fault));
    report(later.map((fault) => `Once the tables gain a column: ${fault}`));
  } finally {
    await db.close();
  }
} finally {
  await cluster.remove();
}

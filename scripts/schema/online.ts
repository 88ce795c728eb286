// Migrations run while the previous release is serving. These rules keep them from stalling or breaking it.
import { BREAKPOINT, codeOf, type Migration } from '../../src/db/migrations/files.ts';

const TABLE = '"leasehold"\\."(\\w+)"';
const match = (pattern: string, code: string): RegExpExecArray | null =>
  new RegExp(`^${pattern}`, 'is').exec(code);

function tablesMadeBy(statements: readonly string[]): Set<string | undefined> {
  return new Set(
    statements.flatMap((statement) => match(`create table ${TABLE}`, codeOf(statement))?.[1] ?? []),
  );
}

/** The table that a statement alters or indexes. */
function tableOf(code: string): string | undefined {
  return match(`(?:alter table|create (?:unique )?index .*? on) ${TABLE}`, code)?.[1];
}

/** Drizzle's statements, rewritten so that none stops writes while it reads a table that is in use. */
export function forRunningService(statements: readonly string[]): string[] {
  const newTables = tablesMadeBy(statements);
  return statements.flatMap((statement) => {
    const code = statement.trim();
    if (newTables.has(tableOf(code))) return code;
    const check = match(`(alter table ${TABLE}) add constraint ("\\w+") check`, code);
    if (check) return [code.replace(/;$/, ' NOT VALID;'), `${check[1]} VALIDATE CONSTRAINT ${check[3]};`];
    return code
      .replace(/^CREATE (UNIQUE )?INDEX (?!CONCURRENTLY)/, '$&CONCURRENTLY ')
      .replace(/^DROP INDEX /, '$&CONCURRENTLY IF EXISTS ');
  });
}

/** A default that PostgreSQL stores once, without rewriting the table. */
const CONSTANT = `(?:'[^']*'(?:::[\\w ]+)?|-?[\\d.]+|true|false|now\\(\\))`;
const TYPE = '(?:(?!serial|default|not null|primary|unique|generated|check|references)[^;])+';

/** What takes a moment however large the table is, and changes nothing for the previous release. */
const HARMLESS = [
  `create (table|sequence) ${TABLE}`,
  'create index concurrently ',
  `alter table ${TABLE} add column "\\w+" ${TYPE}(default ${CONSTANT}( not null)?)?;$`,
  `alter table ${TABLE} validate constraint `,
];

/** The statements that are not known to be harmless, and have no `-- Safe: …` comment that says why they are. */
export function doubtfulStatements({ text, breaking }: Migration): string[] {
  if (breaking) return [];
  const statements = text.split(BREAKPOINT);
  const newTables = tablesMadeBy(statements);
  return statements
    .filter((statement) => !/^-- Safe: \S/m.test(statement))
    .map(codeOf)
    .filter((code) => code !== '' && !newTables.has(tableOf(code)))
    .filter((code) => !HARMLESS.some((pattern) => match(pattern, code)));
}

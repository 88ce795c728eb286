import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const MIGRATIONS_FOLDER = fileURLToPath(new URL('../../../drizzle', import.meta.url));
export const BREAKPOINT = '--> statement-breakpoint';

/** The first release's two migrations, and any later one whose name says so. */
const BREAKING = /^000[01]_|_breaking$/;

export interface Migration {
  readonly tag: string;
  readonly text: string;
  /** A build that does not know this migration cannot work on a database that has it. */
  readonly breaking: boolean;
}

export function migrationOf(tag: string, text: string): Migration {
  return { tag, text, breaking: BREAKING.test(tag) };
}

/** The migrations in a folder of Drizzle's format, oldest first. */
export function readMigrations(folder: string = MIGRATIONS_FOLDER): Migration[] {
  const journal: { entries: { tag: string }[] } = JSON.parse(
    readFileSync(join(folder, 'meta', '_journal.json'), 'utf8'),
  );
  // A checkout on Windows may have changed the line ends.
  return journal.entries.map(({ tag }) =>
    migrationOf(tag, readFileSync(join(folder, `${tag}.sql`), 'utf8').replaceAll('\r\n', '\n')),
  );
}

/** What is applied in one transaction. */
export interface Step {
  readonly migration: Migration;
  readonly number: number;
  readonly statements: readonly string[];
  /** Of this step alone, so that a later one that no database could apply can still be corrected. */
  readonly hash: string;
}

/**
 * Each statement is a step of its own, so that it never holds one table while it waits for another: under
 * load it would hardly ever get both. A breaking migration is one step, since no build can use half of it.
 */
export function stepsOf(migration: Migration): Step[] {
  const { text, breaking } = migration;
  return (breaking ? [text] : text.split(BREAKPOINT)).map((part, index) => ({
    migration,
    number: index + 1,
    statements: part.split(BREAKPOINT),
    hash: createHash('sha256').update(part).digest('hex'),
  }));
}

/** A statement without the comments above it. */
export function codeOf(statement: string): string {
  return statement.replace(/^(\s*--.*)*/, '').trim();
}

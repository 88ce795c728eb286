import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const MIGRATIONS_FOLDER = fileURLToPath(new URL('../../drizzle', import.meta.url));
export const BREAKPOINT = '--> statement-breakpoint';

export interface Migration {
  readonly tag: string;
  readonly text: string;
  readonly hash: string;
}

/** The migrations in a folder of Drizzle's format, oldest first. */
export function readMigrations(folder: string = MIGRATIONS_FOLDER): Migration[] {
  const journal: { entries: { tag: string }[] } = JSON.parse(
    readFileSync(join(folder, 'meta', '_journal.json'), 'utf8'),
  );
  return journal.entries.map(({ tag }) => {
    // A checkout on Windows may have changed the line ends.
    const text = readFileSync(join(folder, `${tag}.sql`), 'utf8').replaceAll('\r\n', '\n');
    return { tag, text, hash: createHash('sha256').update(text).digest('hex') };
  });
}

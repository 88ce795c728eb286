import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BREAKPOINT } from '../../src/db/migrations.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

function filesUnder(folder: string, ending: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ending))
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
    .sort();
}

export function readSource(path: string): string {
  return readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');
}

export function tableFiles(): string[] {
  return filesUnder('src/db/tables', '.ts');
}

/** A type must exist before a signature can name it, and a function before its privileges can be set. */
function rank(step: string): number {
  if (/^-- \S+\/privileges\.sql$/m.test(step)) return 1;
  return /^\s*create type /im.test(step) ? -1 : 0;
}

/** There is no `create or replace type`. The functions that go with a dropped type are made again after it. */
function repeatable(source: string): string {
  return source.replace(/^create type (\S+)/gim, 'drop type if exists $1 cascade;\n$&');
}

/** Every .sql file under src/ as one migration. Bodies go unchecked, so that they can come in any order. */
export function functionsMigration(): string {
  const steps = filesUnder('src', '.sql').map(
    (path) => `-- ${path}\n${repeatable(readSource(path).trim())}\n`,
  );
  return [
    '-- Made by `npm run db:generate` from the files named below.\nset local check_function_bodies = off;\n',
    ...steps.sort((a, b) => rank(a) - rank(b)),
  ].join(`${BREAKPOINT}\n`);
}

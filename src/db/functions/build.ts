// The SQL functions of this build. The .sql files call them `leasehold.lease_jobs` and so on, but they are
// installed as `leasehold.lease_jobs_1a2b3c4d`, after a hash of them all. So no build ever replaces a function
// that another is calling, and arguments, results and bodies can change freely.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readMigrations } from '../migrations/files.ts';
import { fillPlaceholders } from './placeholders.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Its functions are for applications to call, so they keep their names. */
const PUBLIC_FILE = 'public.sql';

export interface Build {
  readonly id: string;
  /** How many migrations it knows. */
  readonly migrations: number;
  /** Makes its types and functions. */
  readonly ownSql: string;
  /** Points the functions that have fixed names at this build. */
  readonly publicSql: string;
  /** Gives the functions and types that a statement names the names under which they are installed. */
  rename(sql: string): string;
}

/** `sources` has the text of each .sql file, by path. */
export function buildOf(sources: ReadonlyMap<string, string>, migrations: number): Build {
  const textOf = (isPublic: boolean): string =>
    [...sources]
      .filter(([path]) => (basename(path) === PUBLIC_FILE) === isPublic)
      .map(([, text]) => fillPlaceholders(text))
      .join('\n');
  const [own, fixed] = [textOf(false), textOf(true)];
  const id = createHash('sha256').update(own).update(fixed).digest('hex').slice(0, 8);

  const namesOf = (kind: string): Set<string | undefined> =>
    new Set(
      [...own.matchAll(new RegExp(`^create ${kind} leasehold\\.(\\w+)`, 'gm'))].map(([, name]) => name),
    );
  const [functions, types] = [namesOf('function'), namesOf('type')];
  // Only with its bracket, since a function's name may also be the key of a lock, which all builds share.
  const rename = (sql: string): string =>
    sql.replace(/\bleasehold\.(\w+)(\(?)/g, (whole, name: string, bracket: string) =>
      types.has(name) || (bracket && functions.has(name)) ? `leasehold.${name}_${id}${bracket}` : whole,
    );

  // A type must exist before a signature can name it. Bodies go unchecked, so functions can come in any order.
  const createType = /^create type [^;]*;/gm;
  const ordered = [...innerFirst(own.match(createType) ?? []), own.replace(createType, '')].join('\n');
  return { id, migrations, ownSql: rename(ordered), publicSql: rename(fixed), rename };
}

/** Puts the statement that makes a type before those of the types that have it as a field. */
function innerFirst(statements: readonly string[]): string[] {
  const ordered = new Set<string>();
  function add(statement: string): void {
    const [, ...fieldTypes] = statement.match(/leasehold\.\w+/g) ?? [];
    for (const type of fieldTypes)
      statements.filter((other) => other.startsWith(`create type ${type} `)).forEach(add);
    ordered.add(statement);
  }
  statements.forEach(add);
  return [...ordered];
}

/** Every .sql file beside the code, whether that is in src/ or in dist/. */
export function readSources(): Map<string, string> {
  const paths = readdirSync(ROOT, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.sql'))
    .map((path) => path.replaceAll('\\', '/'));
  // A checkout on Windows may have changed the line ends.
  const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');
  return new Map(paths.sort().map((path) => [path, read(path)]));
}

let current: Build | undefined;

export function thisBuild(): Build {
  current ??= buildOf(readSources(), readMigrations().length);
  return current;
}

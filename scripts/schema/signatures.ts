import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Queryable } from '../../src/db/database.ts';
import { thisBuild } from '../../src/db/functions/build.ts';
import { filesUnder, ROOT, readSource } from './sources.ts';

export const SIGNATURES_FILE = join(ROOT, 'src/db/functions/signatures.ts');

const NAME = (oid: string): string =>
  `(select regexp_replace(typname, '^_(.*)', '\\1[]') from pg_type where oid = ${oid})`;

/** A type's name as JSON, or for a row, an object of its fields' types. Those may be rows in turn. */
const TYPE = (oid: string, depth = 2): string => {
  if (depth === 0) return `to_json(${NAME(oid)})`;
  const [own, field] = [`own${depth}`, `field${depth}`];
  return `(
    select coalesce(
      (select json_object_agg(attname, ${TYPE(`${field}.atttypid`, depth - 1)} order by attnum) from pg_attribute ${field}
       where attrelid = ${own}.typrelid and attnum > 0 and not attisdropped),
      to_json(${NAME(`${own}.oid`)})
    ) from pg_type ${own} where ${own}.oid = ${oid})`;
};

const DESCRIBE = {
  label: 'describe_function',
  text: `select proretset as many, ${TYPE('prorettype')} as result, pg_get_function_arguments(p.oid) as declared,
      array(
        select json_build_object('name', name, 'mode', coalesce(mode, 'i'), 'type', ${TYPE('type')})
        from unnest(proargnames, proargmodes, coalesce(proallargtypes, proargtypes::oid[])) as a (name, mode, type)
      ) as parameters
    from pg_proc p where pronamespace = 'leasehold'::regnamespace and proname = $1`,
};

type Shape = string | { [field: string]: Shape };

interface Described {
  readonly many: boolean;
  readonly result: Shape;
  readonly declared: string;
  /** The modes are in, out, both, and a column of `returns table`. */
  readonly parameters: { name: string; mode: 'i' | 'o' | 'b' | 't'; type: Shape }[];
}

function calledFunctions(): string[] {
  const calls = filesUnder('src', '.ts').flatMap((path) => [
    ...readSource(path).matchAll(/sqlFunction\(\s*'(\w+)'/g),
  ]);
  return [...new Set(calls.map(([, name]) => name as string))].sort();
}

async function signatureOf(db: Queryable, name: string): Promise<string> {
  const found = await db.query<Described>(DESCRIBE, [`${name}_${thisBuild().id}`]);
  if (found.length !== 1)
    throw new Error(`${name} is called, and the .sql files define it ${found.length} times.`);
  const [{ many, result, declared, parameters }] = found as [Described];

  const takes = parameters
    .filter(({ mode }) => mode === 'i' || mode === 'b')
    .map(({ name: parameter, type }) => {
      const fallback = new RegExp(`\\b${parameter}"? [^,]* DEFAULT ([^,]*)`).exec(declared)?.[1];
      if (fallback?.startsWith('NULL') === false) {
        throw new Error(
          `${name} is called with null for what is left out, so ${parameter} can only default to null.`,
        );
      }
      return [fallback ? `${parameter}?` : parameter, type];
    });
  const columns = parameters.filter(({ mode }) => mode !== 'i').map((column) => [column.name, column.type]);
  const gives = columns.length > 1 ? Object.fromEntries(columns) : result;
  return `  ${name}: ${format({ takes: Object.fromEntries(takes), gives, ...(many && { many }) }, '  ')},\n`;
}

/** On one line where that fits, so that the file is short and a change is a small diff. */
function format(value: unknown, indent: string): string {
  if (typeof value !== 'object') return typeof value === 'string' ? `'${value}'` : String(value);
  const fields = Object.entries(value as object).map(
    ([key, field]) => `${key.endsWith('?') ? `'${key}'` : key}: ${format(field, `${indent}  `)}`,
  );
  const line = fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
  return line.length <= 90
    ? line
    : `{\n${fields.map((field) => `${indent}  ${field},\n`).join('')}${indent}}`;
}

/** The text of signatures.ts, from a database that has this build's functions. */
export async function renderSignatures(db: Queryable): Promise<string> {
  let text =
    '// Made by `npm run db:generate` from the database, for each function that `sqlFunction` is given.\n';
  text += 'export const SIGNATURES = {\n';
  for (const name of calledFunctions()) text += await signatureOf(db, name);
  return `${text}} as const;\n`;
}

export async function assertSignaturesCurrent(db: Queryable): Promise<void> {
  const committed = readFileSync(SIGNATURES_FILE, 'utf8').replaceAll('\r\n', '\n');
  if (committed === (await renderSignatures(db))) return;
  throw new Error(
    'The SQL functions no longer match signatures.ts. Run `npm run db:generate`, then mend the callers.',
  );
}

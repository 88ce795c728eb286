// Typed calls of the SQL functions. The types come from signatures.ts, which is generated from the database, so
// a caller that no longer matches its function does not compile.
import type { Queryable, Statement } from '../database.ts';
import { thisBuild } from './build.ts';
import type { Arguments, FunctionName, Result, Row, SomeOf, StrayFields } from './call-types.ts';
import { SIGNATURES } from './signatures.ts';

export interface SqlFunction<Name extends FunctionName, OwnRow = Row<Name>> {
  /** An argument that the function lacks is an error, even if it was spread in. */
  <Given extends Arguments<Name>>(
    db: Queryable,
    given: Given & Record<Exclude<keyof Given, keyof Arguments<Name>>, never>,
  ): Promise<Result<Name, OwnRow>>;
  /**
   * The database cannot say which columns are never null, which texts are states, or what is in a JSON value.
   * A caller says so here. Each field must still be a column, and of that column's type.
   */
  as<Narrow extends SomeOf<OwnRow>>(
    ...check: [StrayFields<Narrow, OwnRow>] extends [never] ? [] : [aFieldIsNotAColumn: never]
  ): SqlFunction<Name, Narrow>;
}

/** A type's name, or the fields of a row. */
type Shape = string | RowShape;
type RowShape = { readonly [column: string]: Shape };

interface Signature {
  readonly takes: Readonly<Record<string, Shape>>;
  readonly gives: Shape;
  readonly many?: true;
}

type Fields = Record<string, unknown>;
type ValueReader = (given: Fields) => unknown;

/**
 * Declares a call of `leasehold.<name>`, and `npm run db:generate` adds its signature. Arguments and columns
 * are in camelCase, arguments without their `p_`. The label names the statement in metrics and errors.
 */
export function sqlFunction<Name extends FunctionName>(name: Name, label: string = name): SqlFunction<Name> {
  const { takes, gives, many }: Signature = SIGNATURES[name];
  const readers: ValueReader[] = [];
  const parameters = Object.entries(takes).map(([declared, shape]) => {
    const parameter = declared.replace('?', '');
    const key = camelCase(parameter.replace(/^p_/, ''));
    return `"${parameter}" => ${placeholdersOf(shape, (given) => given[key], readers)}`;
  });
  const call = `leasehold.${name}(${parameters})`;
  const text =
    typeof gives === 'string' ? `select ${call} as value` : `select ${columnsOf(gives)} from ${call} f`;
  const read = typeof gives === 'string' ? (row: Fields) => row.value : readerOf(gives);
  let statement: Statement | undefined;

  async function run(db: Queryable, given: Fields): Promise<unknown> {
    // Prepared, because parsing the named arguments and columns anew would cost a small claim a fifth more.
    statement ??= { label, text: thisBuild().rename(text), preparedAs: name };
    const values = readers.map((readValue) => readValue(given) ?? null);
    const rows = await db.query<Fields>(statement, values);
    return many ? rows.map(read) : read(rows[0] as Fields);
  }
  return Object.assign(run, { as: () => run }) as unknown as SqlFunction<Name>;
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** An argument that is a row is sent field by field. Each placeholder adds to `readers` the way to its value. */
function placeholdersOf(shape: Shape, readValue: ValueReader, readers: ValueReader[]): string {
  if (typeof shape === 'string') return `$${readers.push(readValue)}`;
  const fields = Object.entries(shape).map(([field, type]) => {
    const key = camelCase(field);
    return placeholdersOf(type, (given) => (readValue(given) as Fields | undefined)?.[key], readers);
  });
  return `row(${fields})`;
}

/** A column that is itself a row is selected field by field, since the drivers cannot read it whole. */
function columnsOf(row: RowShape, source = 'f', prefix = ''): string[] {
  return Object.entries(row).flatMap(([column, shape]) => {
    const [value, alias] = [`${source}."${column}"`, prefix + camelCase(column)];
    return typeof shape === 'string' ? `${value} as "${alias}"` : columnsOf(shape, `(${value})`, `${alias}.`);
  });
}

/** Puts such rows together again. As in SQL, an inner one whose fields are all null is null. */
function readerOf(row: RowShape, prefix = ''): (columns: Fields) => Fields | null {
  if (prefix === '' && Object.values(row).every((shape) => typeof shape === 'string'))
    return (columns) => columns;
  const fields = Object.entries(row).map(([column, shape]): [string, ValueReader] => {
    const key = camelCase(column);
    const alias = prefix + key;
    return [key, typeof shape === 'string' ? (columns) => columns[alias] : readerOf(shape, `${alias}.`)];
  });
  return (columns) => {
    const whole: Fields = {};
    let isNull = prefix !== '';
    for (const [key, read] of fields) {
      whole[key] = read(columns);
      isNull &&= whole[key] === null;
    }
    return isNull ? null : whole;
  };
}

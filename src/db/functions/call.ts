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
type Shape = string | { readonly [column: string]: Shape };

interface Signature {
  readonly takes: Readonly<Record<string, string>>;
  readonly gives: Shape;
  readonly many?: true;
}

type Fields = Record<string, unknown>;

/**
 * Declares a call of `leasehold.<name>`, and `npm run db:generate` adds its signature. Arguments and columns
 * are in camelCase, arguments without their `p_`. The label names the statement in metrics and errors.
 */
export function sqlFunction<Name extends FunctionName>(name: Name, label: string = name): SqlFunction<Name> {
  const { takes, gives, many }: Signature = SIGNATURES[name];
  const parameters = Object.keys(takes).map((parameter) => parameter.replace('?', ''));
  const keys = parameters.map((parameter) => camelCase(parameter.replace(/^p_/, '')));
  const call = `leasehold.${name}(${parameters.map((parameter, index) => `"${parameter}" => $${index + 1}`)})`;
  const text =
    typeof gives === 'string' ? `select ${call} as value` : `select ${columnsOf(gives)} from ${call} f`;
  const read = readerOf(gives);
  let statement: Statement | undefined;

  async function run(db: Queryable, given: Fields): Promise<unknown> {
    // Prepared, because parsing the named arguments and columns anew would cost a small claim a fifth more.
    statement ??= { label, text: thisBuild().rename(text), preparedAs: name };
    const values = keys.map((key) => given[key] ?? null);
    const rows = await db.query<Fields>(statement, values);
    return many ? rows.map(read) : read(rows[0] as Fields);
  }
  return Object.assign(run, { as: () => run }) as unknown as SqlFunction<Name>;
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** A column that is itself a row is selected field by field, since the drivers cannot read it whole. */
function columnsOf(gives: Exclude<Shape, string>): string[] {
  return Object.entries(gives).flatMap(([column, shape]) =>
    typeof shape === 'string'
      ? `f."${column}" as "${camelCase(column)}"`
      : Object.keys(shape).map(
          (field) => `(f."${column}")."${field}" as "${camelCase(`${column}.${field}`)}"`,
        ),
  );
}

/** Puts such rows together again. As in SQL, one whose fields are all null is null. */
function readerOf(gives: Shape): (row: Fields) => unknown {
  if (typeof gives === 'string') return (row) => row.value;
  const innerRows = Object.entries(gives).flatMap(([column, shape]) => {
    if (typeof shape === 'string') return [];
    const key = camelCase(column);
    return [
      { key, fields: Object.keys(shape).map((field) => [camelCase(field), `${key}.${camelCase(field)}`]) },
    ];
  });
  return (row) => {
    for (const { key, fields } of innerRows) {
      const inner: Fields = {};
      for (const [field, alias] of fields as [string, string][]) inner[field] = row[alias];
      row[key] = Object.values(inner).some((value) => value !== null) ? inner : null;
    }
    return row;
  };
}

// How a signature in signatures.ts becomes the types of a call.
import type { SIGNATURES } from './signatures.ts';

type Signatures = typeof SIGNATURES;
export type FunctionName = keyof Signatures;

/** As the drivers read them. */
interface Read {
  bool: boolean;
  int2: number;
  int4: number;
  int8: string;
  float8: number;
  text: string;
  uuid: string;
  timestamptz: string;
  xid8: string;
  pg_snapshot: string;
  json: unknown;
  jsonb: unknown;
  void: unknown;
}

/** As they are sent. JSON goes as its text. */
interface Sent extends Omit<Read, 'int8' | 'json' | 'jsonb'> {
  int8: string | number;
  json: string;
  jsonb: string;
  bytea: Buffer;
}

/** An array that the caller has written out, for values that are known to need no escaping. */
export type ArrayLiteral = `{${string}}`;

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

type Key<Parameter> = CamelCase<Parameter extends `p_${infer Name}` ? Name : Parameter>;

type Argument<Type> = Type extends `${infer Item extends keyof Sent}[]`
  ? readonly (Sent[Item] | null | undefined)[] | ArrayLiteral
  : Type extends keyof Sent
    ? Sent[Type]
    : { readonly [Field in keyof Type as CamelCase<Field>]: Argument<Type[Field]> | null };

/** Only a parameter with `default null`, whose name ends in `?` in the signature, may be null or left out. */
export type Arguments<Name extends FunctionName, Takes = Signatures[Name]['takes']> = {
  readonly [P in keyof Takes as P extends `${string}?` ? never : Key<P>]: Argument<Takes[P]>;
} & {
  readonly [P in keyof Takes as P extends `${infer Optional}?` ? Key<Optional> : never]?: Argument<
    Takes[P]
  > | null;
};

type Value<Shape> = Shape extends `${infer Item extends keyof Read}[]`
  ? readonly (Read[Item] | null)[]
  : Shape extends keyof Read
    ? Read[Shape]
    : { readonly [Column in keyof Shape as CamelCase<Column>]: Value<Shape[Column]> | null };

/** Of a function that has a single column, it is that column's value. */
export type Row<Name extends FunctionName, Gives = Signatures[Name]['gives']> = Gives extends string
  ? Value<Gives> | null
  : Value<Gives>;

export type Result<Name extends FunctionName, OwnRow> = Signatures[Name] extends { many: true }
  ? OwnRow[]
  : OwnRow;

type Plain = readonly unknown[] | string | number | boolean | null;

/** Some of a row's columns, each of a type that the column may have. A JSON column may have any. */
export type SomeOf<Wide> = unknown extends Wide
  ? unknown
  : Wide extends Plain
    ? Wide
    : { readonly [Column in keyof Wide]?: SomeOf<Wide[Column]> };

/** The fields of `Narrow` that are not columns of `Wide`. */
export type StrayFields<Narrow, Wide> = unknown extends Wide
  ? never
  : Narrow extends Plain
    ? never
    : {
        [Field in keyof Narrow]-?: Field extends keyof NonNullable<Wide>
          ? StrayFields<Narrow[Field], NonNullable<Wide>[Field]>
          : Field;
      }[keyof Narrow];

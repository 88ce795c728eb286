export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  type?: string | string[];
  format?: string;
  pattern?: string;
  enum?: string[];
  'x-extensible-enum'?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  minimum?: number;
  exclusiveMinimum?: number;
  not?: { const?: number };
  minLength?: number;
  minItems?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
}

/** A request may come to accept more, and an answer to promise more. Neither may go the other way. */
export type Direction = 'request' | 'answer';

export interface Comparison {
  readonly direction: Direction;
  readonly oldSchemas: Record<string, Schema>;
  readonly newSchemas: Record<string, Schema>;
}

type Resolved = Schema & { name?: string; types: string[] };

function resolve(schema: Schema, schemas: Record<string, Schema>): Resolved {
  if (schema.anyOf) {
    const options = schema.anyOf.map((option) => resolve(option, schemas));
    return { ...options[0], types: options.flatMap(({ types }) => types) };
  }
  const name = schema.$ref?.split('/').at(-1);
  const target = name === undefined ? schema : (schemas[name] ?? {});
  return { ...target, ...lowerBounds(target), name, types: [target.type ?? 'any'].flat() };
}

/** "Above 0" can be written as `exclusiveMinimum`, or as a `minimum` that `not` rules out. */
function lowerBounds({ minimum, exclusiveMinimum, not }: Schema): Schema {
  const above = exclusiveMinimum ?? not?.const;
  return { minimum: minimum ?? above, exclusiveMinimum: above };
}

const missing = (wanted: readonly string[] = [], from: readonly string[] = []): string[] =>
  wanted.filter((item) => !from.includes(item));

export function* schemaBreaks(
  at: string,
  was: Schema,
  is: Schema,
  comparison: Comparison,
): Generator<string> {
  const before = resolve(was, comparison.oldSchemas);
  const after = resolve(is, comparison.newSchemas);

  // Generated clients have a type of this name.
  if (before.name && before.name !== after.name) yield `${at} is no longer named ${before.name}`;
  if (before.format !== after.format) yield `${at} changed its format`;
  yield* (comparison.direction === 'request' ? narrowings : widenings)(at, before, after);

  for (const [name, field] of Object.entries(before.properties ?? {})) {
    const successor = after.properties?.[name];
    if (successor) yield* schemaBreaks(`${at}.${name}`, field, successor, comparison);
    else yield `${at}.${name} was removed`;
  }
  if (before.items && after.items) yield* schemaBreaks(`${at}[]`, before.items, after.items, comparison);
  if (typeof before.additionalProperties === 'object' && typeof after.additionalProperties === 'object') {
    yield* schemaBreaks(`${at}.*`, before.additionalProperties, after.additionalProperties, comparison);
  }
}

function* narrowings(at: string, before: Resolved, after: Resolved): Generator<string> {
  for (const type of missing(before.types, after.types)) yield `${at} no longer accepts ${type}`;
  for (const name of missing(after.required, before.required)) yield `${at}.${name} became required`;
  if (after.pattern && after.pattern !== before.pattern) yield `${at} changed its pattern`;

  const [had, has] = [before, after].map((schema) => schema.enum ?? schema['x-extensible-enum']);
  if (has && !had) yield `${at} became a fixed choice`;
  if (has) for (const value of missing(had, has)) yield `${at} no longer accepts "${value}"`;

  for (const bound of ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'] as const) {
    if ((after[bound] ?? -Infinity) > (before[bound] ?? -Infinity)) yield `${at} has a higher ${bound}`;
  }
  for (const bound of ['maximum', 'maxLength', 'maxItems'] as const) {
    if ((after[bound] ?? Infinity) < (before[bound] ?? Infinity)) yield `${at} has a lower ${bound}`;
  }
}

function* widenings(at: string, before: Resolved, after: Resolved): Generator<string> {
  for (const type of missing(after.types, before.types)) yield `${at} may now be ${type}`;
  for (const name of missing(before.required, after.required)) yield `${at}.${name} may now be absent`;
  if (before.enum && !after.enum) yield `${at} is no longer a fixed choice`;
  if (before.enum) for (const value of missing(after.enum, before.enum)) yield `${at} may now be "${value}"`;
}

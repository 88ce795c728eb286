import Type, { type Static, type TObject, type TProperties, type TSchema } from 'typebox';
import { LIMITS } from './limits.ts';

/** An object with a name of its own in the OpenAPI document. Export it under the same name. */
export function named<Fields extends TProperties>(
  title: string,
  description: string,
  fields: Fields,
): TObject<Fields> {
  return Type.Object(fields, { title, description });
}

/** A named schema as a field, with what it means there. */
export const described = <Schema extends TSchema>(schema: Schema, description: string) =>
  Type.Unsafe<Static<Schema>>({ ...schema, description });

export const optional = Type.Optional;

/** For answers, which give null where there is no value. */
export const nullable = <Schema extends TSchema>(schema: Schema) =>
  Type.Unsafe<Static<Schema> | null>({ ...schema, 'x-nullable': true });

export const text = (description: string) => Type.String({ description });

export const flag = (description: string) => Type.Boolean({ description });

export const time = (description: string) => Type.String({ format: 'date-time', description });

export const choice = <const Value extends string>(values: readonly Value[], description: string) =>
  Type.Unsafe<Value>({ type: 'string', enum: values, description });

/** A 32-bit number within bounds. */
export const whole = (minimum: number, maximum: number, description: string) =>
  Type.Integer({ minimum, maximum, description });

/** A number in an answer that may pass 32 bits. */
export const count = (description: string) => Type.Integer({ format: 'int64', description });

export const decimal = (description: string, bounds: Type.TNumberOptions = {}) =>
  Type.Number({ format: 'double', ...bounds, description });

export const seconds = (description: string, minimum = 0, maximum: number = LIMITS.delaySeconds) =>
  decimal(description, { minimum, maximum });

export const list = <Item extends TSchema>(
  item: Item,
  description: string,
  bounds: Type.TArrayOptions = {},
) => Type.Array(item, { ...bounds, description });

/** Text of any script: a type, a group, a key or an id. */
export const label = (description: string) =>
  Type.String({ minLength: 1, maxLength: LIMITS.labelLength, description });

/** Of a queue or a schedule. */
export const name = (description: string) =>
  Type.String({
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.:-]*$',
    maxLength: LIMITS.nameLength,
    'x-rule': 'start with a letter or digit, and hold only letters, digits and _ . : -',
    description,
  });

/** Any JSON value, kept as sent. `size` names the limit that it is held to. */
export const anyJson = (description: string, size: 'payloadBytes' | 'progressBytes' = 'payloadBytes') =>
  Type.Unknown({ 'x-any-json': size, description });

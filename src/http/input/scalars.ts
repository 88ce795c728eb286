import type { Schema } from '../../contract/index.ts';
import { BadField } from './bad-field.ts';
import { nearest } from './suggest.ts';
import { parseTime } from './time.ts';

/** Returns the value as the engine takes it, or throws a `BadField`. */
type Check<Value> = (value: Value) => Value;

const UNSTORABLE = /[\0\p{Surrogate}]/u;

export function assertStorable(text: string): void {
  if (!UNSTORABLE.test(text)) return;
  const culprit = text.includes('\0') ? 'a NUL character' : 'a lone surrogate (half of an emoji)';
  throw new BadField(`must not hold ${culprit}.`);
}

/** In characters as people count them: an emoji is one, though it takes two units. */
const longerThan = (text: string, limit: number): boolean =>
  text.length > limit && (text.length > 2 * limit || [...text].length > limit);

export function stringCheck(schema: Schema): Check<string> {
  if (schema['x-opaque']) return (value) => value;
  if (schema.format === 'date-time') return parseTime;
  if (schema.enum) return choiceCheck(schema.enum);

  const { minLength = 0, maxLength = Number.POSITIVE_INFINITY } = schema;
  const pattern = schema.pattern === undefined ? undefined : new RegExp(schema.pattern);
  return (value) => {
    if (value.length < minLength) throw new BadField('must not be empty.');
    if (longerThan(value, maxLength)) throw new BadField(`must be at most ${maxLength} characters long.`);
    if (pattern && !pattern.test(value))
      throw new BadField(`must ${schema['x-rule'] ?? `match ${pattern}`}.`);
    assertStorable(value);
    return value;
  };
}

function choiceCheck(choices: readonly string[]): Check<string> {
  return (value) => {
    if (choices.includes(value)) return value;
    const meant = nearest(value, choices);
    throw new BadField(`must be one of ${choices.join(', ')}.${meant ? ` Did you mean ${meant}?` : ''}`);
  };
}

/** Anything smaller counts as zero, since PostgreSQL raises an error when arithmetic underflows. */
const NEGLIGIBLE = 1e-9;

export function numberCheck(schema: Schema): Check<number> {
  const { minimum = -Number.MAX_VALUE, maximum = Number.MAX_VALUE, exclusiveMinimum } = schema;
  const whole = schema.type === 'integer';
  const range = exclusiveMinimum === undefined ? `from ${minimum} to` : `above ${exclusiveMinimum}, up to`;
  return (given) => {
    const value = Math.abs(given) < NEGLIGIBLE ? 0 : given;
    const inRange = value >= minimum && value <= maximum && value > (exclusiveMinimum ?? -Infinity);
    if (inRange && (!whole || Number.isInteger(given))) return value;
    throw new BadField(`must be a ${whole ? 'whole ' : ''}number ${range} ${maximum}.`);
  };
}

const UNDERSTOOD =
  /^(type|properties|required|additionalProperties|items|(min|max)(Items|Length|imum)|exclusiveMinimum|enum|format|pattern|title|description|examples|x-.*)$/;

/** Stops the service from starting with a rule that it publishes and would not enforce. */
export function assertEnforced(schema: Schema): void {
  const keyword = Object.keys(schema).find((key) => !UNDERSTOOD.test(key));
  if (keyword) throw new Error(`Request schemas cannot use "${keyword}": nothing would enforce it.`);
}

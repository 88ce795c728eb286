import { invalidParameter, missingParameter, SqsError } from '../errors.ts';
import type { Scalar, Shape, Structure } from './shapes.ts';

export type Fields = Record<string, unknown>;

/** In one request. The fullest batch has about 600, and a body of nothing but tiny values is slow to parse. */
export const MOST_VALUES = 2000;
/** Of a parameter or a map's key. Node is slow to tell very long keys apart, and SQS has none over 256. */
export const LONGEST_NAME = 4096;

/** A NUL, or half of a surrogate pair. The database can store neither. */
const UNSTORABLE = /[\0\p{Surrogate}]/u;
const BASE_64 = /^[A-Za-z\d+/]*={0,2}$/;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** For a name or a value of the caller's, which may be of any length. */
export const shortened = (text: string): string => (text.length > 100 ? `${text.slice(0, 100)}...` : text);

export const badParameter = (name: string, fault: string): SqsError =>
  new SqsError('InvalidParameterValue', `The parameter ${shortened(name)} ${fault}.`);

export const tooManyValues = (): SqsError =>
  new SqsError('InvalidParameterValue', `The request has more than ${MOST_VALUES} values.`);

export const nameTooLong = (): SqsError =>
  new SqsError('InvalidParameterValue', `The request has a name of more than ${LONGEST_NAME} characters.`);

/** Gives the members that the shape knows, each of its type. Others are passed over, as newer SDKs may send some. */
export function checkInput({ members }: Structure, given: Fields, within = ''): Fields {
  const input: Fields = {};
  for (const { name, shape, required } of members) {
    const value = given[name];
    if (value !== undefined && value !== null) input[name] = check(shape, value, within + name);
    else if (required) throw missingParameter(within + name);
  }
  return input;
}

function check(shape: Shape, value: unknown, name: string): unknown {
  if (typeof shape === 'string') return checkScalar(shape, value, name);
  if ('item' in shape) {
    if (!Array.isArray(value)) throw badParameter(name, 'must be a list');
    return value.map((item, index) => check(shape.item, item, `${name}.${index + 1}`));
  }
  if (!isFields(value)) throw badParameter(name, 'must be an object');
  if ('members' in shape) return checkInput(shape, value, `${name}.`);
  // Unlike an assignment, this makes an ordinary entry of the key `__proto__`.
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, entry]) => entry !== null)
      .map(([key, entry]) => [storable(key, name), check(shape.value, entry, `${name}.${shortened(key)}`)]),
  );
}

function checkScalar(shape: Scalar, value: unknown, name: string): unknown {
  if (shape === 'integer') return integer(value, name);
  if (typeof value !== 'string') throw badParameter(name, 'must be a string');
  if (shape === 'content') return value;
  return shape === 'blob' ? base64(value, name) : storable(value, name);
}

/** The Query protocol has only text, so digits count as a number. */
function integer(value: unknown, name: string): number {
  if (typeof value === 'object') throw badParameter(name, 'must be an integer');
  const number = typeof value === 'string' && /^[+-]?\d+$/.test(value) ? Number(value) : value;
  if (typeof number === 'number' && number === (number | 0)) return number | 0;
  throw invalidParameter(name, value, 'Must be an integer of at most 32 bits.');
}

function base64(value: string, name: string): string {
  // Some encoders break lines.
  const text = value.replace(/[\r\n]/g, '');
  const isWhole = text.endsWith('=') ? text.length % 4 === 0 : text.length % 4 !== 1;
  if (isWhole && BASE_64.test(text)) return text;
  throw badParameter(name, 'must be base64');
}

function storable(text: string, name: string): string {
  if (!UNSTORABLE.test(text)) return text;
  throw badParameter(name, 'holds a NUL or half of a surrogate pair, and must be valid Unicode text');
}

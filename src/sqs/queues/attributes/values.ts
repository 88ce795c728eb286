// An attribute's value is always text. These read it, and refuse it in the words of SQS.
import { SqsError } from '../../errors.ts';
import { isText } from '../text.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;
export type JsonObject = Record<string, unknown>;

const DOCUMENT_BYTES = 20_480;
const DOCUMENT_DEPTH = 32;

export const unknownAttribute = (name: string): SqsError =>
  new SqsError('InvalidAttributeName', `Unknown Attribute ${name.slice(0, 256)}.`);

export const invalidValue = (name: string, reason: string): SqsError =>
  new SqsError('InvalidAttributeValue', `Invalid value for the parameter ${name}. Reason: ${reason}`);

export function wholeIn(name: string, value: string, least: number, most: number): number {
  if (/^\d{1,10}$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw invalidValue(name, `It must be a whole number from ${least} to ${most}.`);
}

export function oneOf(name: string, value: string, ...choices: string[]): string {
  if (choices.includes(value)) return value;
  throw invalidValue(name, `It must be ${choices.join(' or ')}.`);
}

export const flagIn = (name: string, value: string): boolean =>
  oneOf(name, value.toLowerCase(), 'true', 'false') === 'true';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A policy of any kind. Undefined for an empty one, which removes the attribute. */
export function documentIn(value: string, refuse: (reason: string) => SqsError): JsonObject | undefined {
  if (value === '') return undefined;
  if (Buffer.byteLength(value) > DOCUMENT_BYTES) throw refuse(`It is over ${DOCUMENT_BYTES} bytes long.`);
  const document = isText(value) ? parsed(value) : undefined;
  if (!isObject(document)) throw refuse('It is not a valid JSON map.');
  if (!isWithin(DOCUMENT_DEPTH, document)) throw refuse(`It is nested over ${DOCUMENT_DEPTH} deep.`);
  return Object.keys(document).length > 0 ? document : undefined;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => isWithin(depth - 1, member));
}

/** Emulators overlook a space around a name, so programs that were tried on one may have it. */
export const tidied = (given: Attributes = {}): Attributes =>
  Object.fromEntries(Object.entries(given).map(([name, value]) => [name.trim(), value]));

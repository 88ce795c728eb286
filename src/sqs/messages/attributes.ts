// A message's attributes are its job's metadata. No attribute's name may begin with `AWS.`, so such keys hold the rest.
import type { Metadata } from '../../contract/index.ts';
import { SqsError } from '../errors.ts';
import { forbiddenCharacter, isCarriable, md5 } from './text.ts';

export interface AttributeValue {
  readonly DataType: string;
  readonly StringValue?: string;
  /** In base64. */
  readonly BinaryValue?: string;
}

export type Attributes = Readonly<Record<string, AttributeValue>>;

/** An attribute that has passed its checks. A binary value is in base64. */
export interface Attribute {
  readonly name: string;
  readonly type: string;
  readonly value: string;
}

/** The id of the API key. Every message has it, which is how clear.sql tells one from a native job. */
export const SENDER_ID = 'AWS.SenderId';
export const TRACE_HEADER = 'AWS.TraceHeader';
export const DEDUPLICATION_ID = 'AWS.MessageDeduplicationId';
/** Before the name of an attribute whose type is not `String`. */
const TYPE_OF = 'AWS.Type.';

const MOST_ATTRIBUTES = 10;
const MOST_TRACE_CHARACTERS = 1024;
const NAME = /^(?=.{1,256}$)[\w-]+(\.[\w-]+)*$/;
const RESERVED = /^(aws|amazon)\./i;
const TYPE = /^(String|Number|Binary)(\..{1,249})?$/;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const refusal = (message: string): SqsError => new SqsError('InvalidParameterValue', message);
const isBinary = (type: string): boolean => type.startsWith('Binary');
const bytesOf = ({ type, value }: Attribute): Buffer =>
  Buffer.from(value, isBinary(type) ? 'base64' : 'utf8');

export function checkAttributes(given: Attributes = {}): Attribute[] {
  const entries = Object.entries(given);
  if (entries.length > MOST_ATTRIBUTES) {
    throw refusal(
      `Number of message attributes [${entries.length}] exceeds the allowed maximum [${MOST_ATTRIBUTES}].`,
    );
  }
  return entries.map(([name, value]) => {
    checkName(name);
    return checkValue(name, value);
  });
}

/** There is only one, and it is a trace header. */
export function checkSystemAttributes(given: Attributes = {}): Attribute[] {
  return Object.entries(given).map(([name, value]) => {
    if (name !== 'AWSTraceHeader')
      throw refusal(`Message system attribute name '${name.slice(0, 256)}' is invalid.`);
    const header = checkValue(name, value);
    if (header.type === 'String' && header.value.length <= MOST_TRACE_CHARACTERS) return header;
    throw refusal(`AWSTraceHeader must be a String of at most ${MOST_TRACE_CHARACTERS} characters.`);
  });
}

function checkName(name: string): void {
  if (RESERVED.test(name)) {
    throw refusal(
      "You can't use message attribute names beginning with 'AWS.' or 'Amazon.'. They are reserved.",
    );
  }
  if (NAME.test(name)) return;
  const rule = /^[\w.-]*$/.test(name)
    ? 'It must have 1 to 256 characters, and no period at either end or beside another.'
    : 'Attribute name can contain A-Z, a-z, 0-9, underscore (_), hyphen (-), and period (.) characters.';
  throw refusal(`The message attribute name '${name.slice(0, 256)}' is invalid. ${rule}`);
}

function checkValue(name: string, { DataType: type, StringValue, BinaryValue }: AttributeValue): Attribute {
  if (!TYPE.test(type) || !isCarriable(type)) {
    throw refusal(
      `The message attribute '${name}' has an invalid message attribute type, the set of supported type prefixes is Binary, Number, and String.`,
    );
  }
  const [value, other] = isBinary(type) ? [BinaryValue, StringValue] : [StringValue, BinaryValue];
  if (!value)
    throw refusal(`The message attribute '${name}' must contain a non-empty value of type '${type}'.`);
  if (other) throw refusal(`The message attribute '${name}' has both a StringValue and a BinaryValue.`);
  const character = forbiddenCharacter(value);
  if (character)
    throw refusal(`Invalid binary character '${character}' was found in the message attribute '${name}'.`);
  if (type.startsWith('Number') && !NUMBER.test(value)) {
    throw refusal(`Can't cast the value of the message attribute '${name}' to a number.`);
  }
  return { name, type, value };
}

/** What they add to a message's size. */
export function sizeOf(given: Attributes = {}): number {
  let bytes = 0;
  for (const [name, { DataType, StringValue = '', BinaryValue = '' }] of Object.entries(given)) {
    bytes += Buffer.byteLength(name + DataType + StringValue) + Buffer.byteLength(BinaryValue, 'base64');
  }
  return bytes;
}

/** In order of name: the name, the type, a byte for text or binary, and the value, the three texts with their lengths. */
export function digestOf(attributes: readonly Attribute[]): string | undefined {
  if (attributes.length === 0) return undefined;
  const counted = (bytes: Buffer): Buffer[] => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(bytes.length);
    return [length, bytes];
  };
  const parts = attributes
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((attribute) => [
      ...counted(Buffer.from(attribute.name)),
      ...counted(Buffer.from(attribute.type)),
      Buffer.of(isBinary(attribute.type) ? 2 : 1),
      ...counted(bytesOf(attribute)),
    ]);
  return md5(Buffer.concat(parts));
}

export function asMetadata(attributes: readonly Attribute[]): [key: string, value: string][] {
  const entries: [string, string][] = [];
  for (const { name, type, value } of attributes) {
    entries.push([name, value]);
    if (type !== 'String') entries.push([TYPE_OF + name, type]);
  }
  return entries;
}

/** Those that a receive asks for, by name, as `prefix.*`, or all. Native metadata that SQS could not carry is left out. */
export function attributesIn(metadata: Metadata | null, wanted: readonly string[] = []): Attribute[] {
  if (metadata === null || wanted.length === 0) return [];
  const matches = (name: string, pattern: string): boolean =>
    pattern === name ||
    pattern === 'All' ||
    (pattern.endsWith('*') && name.startsWith(pattern.replace(/\.?\*$/, '')));
  return Object.entries(metadata)
    .filter(([name, value]) => NAME.test(name) && !RESERVED.test(name) && isCarriable(value))
    .filter(([name]) => wanted.some((pattern) => matches(name, pattern)))
    .map(([name, value]) => {
      const given = metadata[TYPE_OF + name] ?? '';
      const type = TYPE.test(given) && isCarriable(given) ? given : 'String';
      return { name, type, value: isBinary(type) ? Buffer.from(value, 'base64').toString('base64') : value };
    });
}

export function forAnswer(attributes: readonly Attribute[]): Attributes | undefined {
  if (attributes.length === 0) return undefined;
  return Object.fromEntries(
    attributes.map(({ name, type, value }) => [
      name,
      { DataType: type, [isBinary(type) ? 'BinaryValue' : 'StringValue']: value },
    ]),
  );
}

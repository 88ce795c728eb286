import { RawJson, type Schema } from '../contract/index.ts';

/** With `aside`, long raw values are put there, and a mark stands in their place. */
type Writer = (value: unknown, aside?: string[]) => string;

/** JSON cannot contain it. */
const MARK = '\x01';
const LONG_VALUE = 16_384;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\0-\x1f\ud800-\udfff]/;

/**
 * Makes the function that writes an answer as compact JSON, with `RawJson` spliced in as it is. It writes
 * only the fields of the schema, so that nothing private to the engine can slip out.
 *
 * Fastify's serialiser cannot splice text, so payloads would have to be parsed. That changes them, and makes
 * a claim's answer slower to write: see bench/http-layer.md.
 */
export function serialiser({ properties, required = [], items }: Schema): Writer {
  if (items) return arrayWriter(serialiser(items));
  if (!properties) return writeLeaf;

  const fields = Object.entries(properties).map(([name, schema]) => {
    const write = serialiser(schema);
    return {
      name,
      optional: !required.includes(name),
      first: memberWriter(`{"${name}":`, write),
      later: memberWriter(`,"${name}":`, write),
    };
  });
  return (value, aside) => {
    if (value === null || value === undefined || value instanceof RawJson) return writeLeaf(value, aside);
    let text = '';
    for (const field of fields) {
      const member = (value as Record<string, unknown>)[field.name];
      if (member === undefined && field.optional) continue;
      text += (text === '' ? field.first : field.later)(member, aside);
    }
    return text === '' ? '{}' : `${text}}`;
  };
}

/** The jobs of one answer are alike in most fields, so a small value's text is kept for the next. */
function memberWriter(label: string, write: Writer): Writer {
  let [last, text]: [unknown, string] = [null, `${label}null`];
  return (value, aside) => {
    if (value === last) return text;
    if (typeof value === 'object' && value !== null) return label + write(value, aside);
    text = label + write(value, aside);
    last = value;
    return text;
  };
}

/** The same text in parts, with each long raw value as one. Joining them would take as much memory again. */
export function inParts(write: Writer): (value: unknown) => string[] {
  return (value) => {
    const aside: string[] = [];
    const text = write(value, aside);
    if (aside.length === 0) return [text];
    return text.split(MARK).flatMap((part, index) => [part, ...aside.slice(index, index + 1)]);
  };
}

function arrayWriter(writeItem: Writer): Writer {
  return (value, aside) => {
    if (!Array.isArray(value)) return writeLeaf(value, aside);
    let text = '';
    for (const item of value) text += text === '' ? writeItem(item, aside) : `,${writeItem(item, aside)}`;
    return `[${text}]`;
  };
}

function writeLeaf(value: unknown, aside?: string[]): string {
  if (typeof value === 'string') return NEEDS_ESCAPE.test(value) ? JSON.stringify(value) : `"${value}"`;
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'boolean' || Number.isFinite(value)) return `${value}`;
  if (!(value instanceof RawJson)) return JSON.stringify(value);
  if (!aside || value.text.length < LONG_VALUE) return value.text;
  aside.push(value.text);
  return MARK;
}

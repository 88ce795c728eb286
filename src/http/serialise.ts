import { RawJson, type Schema } from '../contract/index.ts';

type Writer = (value: unknown) => string;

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

  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    first: `{"${name}":`,
    later: `,"${name}":`,
    optional: !required.includes(name),
    write: serialiser(schema),
  }));
  return (value) => {
    if (value === null || value === undefined || value instanceof RawJson) return writeLeaf(value);
    let text = '';
    for (const field of fields) {
      const member = (value as Record<string, unknown>)[field.name];
      if (member === undefined && field.optional) continue;
      text += (text === '' ? field.first : field.later) + field.write(member);
    }
    return text === '' ? '{}' : `${text}}`;
  };
}

function arrayWriter(writeItem: Writer): Writer {
  return (value) => {
    if (!Array.isArray(value)) return writeLeaf(value);
    let text = '';
    for (const item of value) text += text === '' ? writeItem(item) : `,${writeItem(item)}`;
    return `[${text}]`;
  };
}

function writeLeaf(value: unknown): string {
  if (typeof value === 'string') return NEEDS_ESCAPE.test(value) ? JSON.stringify(value) : `"${value}"`;
  if (value === null || value === undefined) return 'null';
  return value instanceof RawJson ? value.text : JSON.stringify(value);
}

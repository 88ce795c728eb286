import { randomId } from '../random-id.ts';
import { endOfString } from './scan.ts';

/** JSON without a match has no integer that a `number` would round. */
export const LONG_NUMBER = /\d{16}/;

/** While `stringifyJson` runs, the texts that its marks stand for. */
let marked: string[] | undefined;

/** A JSON value kept as text: no digit, key order or escape is changed on its way in or out. */
export class JsonText {
  readonly text: string;

  /** Throws a SyntaxError unless `text` is one JSON value. */
  constructor(text: string) {
    JSON.parse(text);
    // UTF-8 cannot carry half an emoji; its escape means the same.
    this.text = text.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
  }

  /** The value, with a `bigint` for each integer that a `number` would round. */
  parse(): unknown {
    return parseWithBigInts(this.text);
  }

  toString(): string {
    return this.text;
  }

  /** For `JSON.stringify`, which cannot splice text and so rounds. `stringifyJson` does not. */
  toJSON(): unknown {
    return marked ? markFor(this.text, marked) : JSON.parse(this.text);
  }
}

/** `JSON.stringify` that also writes a `bigint` as its digits and a `JsonText` as its text. */
export function stringifyJson(value: unknown, indent?: number): string {
  const outer = marked;
  try {
    return writeQuickly(value, indent) ?? writeWithReplacer(value, indent);
  } finally {
    marked = outer;
  }
}

/** A replacer makes `JSON.stringify` several times slower, so this goes without. Undefined if one is needed. */
function writeQuickly(value: unknown, indent: number | undefined): string | undefined {
  // Some programs teach `JSON` to write a `bigint` as a string, which would hide it here.
  if ('toJSON' in BigInt.prototype) return undefined;
  const texts: string[] = [];
  marked = texts;
  try {
    return splice(JSON.stringify(value, undefined, indent), texts);
  } catch (error) {
    // That is how `JSON` refuses a `bigint`.
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

function writeWithReplacer(value: unknown, indent: number | undefined): string {
  const texts: string[] = [];
  marked = undefined;
  const json = JSON.stringify(
    value,
    function (this: Record<string, unknown>, key: string, converted: unknown) {
      const original = this[key];
      const isExact = typeof original === 'bigint' || original instanceof JsonText;
      return isExact ? markFor(String(original), texts) : converted;
    },
    indent,
  );
  return splice(json, texts) as string;
}

let madeMark: { prefix: string; pattern: RegExp } | undefined;

/**
 * Stands in for text that `JSON` would change. Random, so that no data can imitate it. Made on first use, since edge
 * runtimes give no random values while a module loads.
 */
function mark(): NonNullable<typeof madeMark> {
  if (madeMark) return madeMark;
  const prefix = `leasehold-${randomId()}:`;
  madeMark = { prefix, pattern: new RegExp(`"${prefix}(\\d+)"`, 'g') };
  return madeMark;
}

function markFor(text: string, texts: string[]): string {
  return `${mark().prefix}${texts.push(text) - 1}`;
}

/** Undefined if a mark has gone missing, as when the caller's own `toJSON` wrote it into a string. */
function splice(json: string, texts: string[]): string | undefined {
  if (texts.length === 0) return json;
  let found = 0;
  const whole = json.replace(mark().pattern, (_, index) => {
    found++;
    return texts[index] as string;
  });
  return found === texts.length ? whole : undefined;
}

export function parseWithBigInts(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);

  const tokens = /"|-?\d[\d.eE+-]*/g;
  let outline = '';
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(text, match.index);
    } else if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      outline += `${text.slice(copied, match.index)}"${mark().prefix}${token}"`;
      copied = tokens.lastIndex;
    }
  }
  const { prefix } = mark();
  return JSON.parse(outline + text.slice(copied), (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(prefix) ? BigInt(value.slice(prefix.length)) : value,
  );
}

/** The value as it is now, safe from later changes. Throws if it cannot be written as JSON. */
export function snapshot(value: unknown): JsonText {
  if (value instanceof JsonText) return value;
  // What was just written needs none of the constructor's checks.
  return Object.assign(Object.create(JsonText.prototype), { text: stringifyJson(value) ?? 'null' });
}

import { randomId } from '../random-id.ts';
import { endOfString } from './scan.ts';

/** Stands in for text that `JSON` would change. Random, so that no data can imitate it. */
const MARK = `leasehold-${randomId()}:`;
const MARKED = new RegExp(`"${MARK}(\\d+)"`, 'g');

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
    return JSON.parse(this.text);
  }
}

/** `JSON.stringify` that also writes a `bigint` as its digits and a `JsonText` as its text. */
export function stringifyJson(value: unknown, indent?: number): string {
  const spliced: string[] = [];
  const json = JSON.stringify(
    value,
    function (this: Record<string, unknown>, key: string, converted: unknown) {
      const original = this[key];
      const isExact = typeof original === 'bigint' || original instanceof JsonText;
      return isExact ? `${MARK}${spliced.push(String(original)) - 1}` : converted;
    },
    indent,
  );
  return spliced.length === 0 ? json : json.replace(MARKED, (_, index) => spliced[index] as string);
}

export function parseWithBigInts(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);

  const tokens = /"|-?\d[\d.eE+-]*/g;
  let marked = '';
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(text, match.index);
    } else if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      marked += `${text.slice(copied, match.index)}"${MARK}${token}"`;
      copied = tokens.lastIndex;
    }
  }
  return JSON.parse(marked + text.slice(copied), (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** The value as it is now, safe from later changes. Throws if it cannot be written as JSON. */
export function snapshot(value: unknown): JsonText {
  return value instanceof JsonText ? value : new JsonText(stringifyJson(value) ?? 'null');
}

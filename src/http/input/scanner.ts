import { LIMITS, Problem } from '../../contract/index.ts';
import { hintAt } from '../../contract/json-hints.ts';
import { BadField } from './bad-field.ts';
import type { Slices } from './slices.ts';

export const QUOTE = 0x22;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const END = -1;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** From this length V8 makes a slice point into its source, and a kept name would keep the whole body. */
const SHARED_SLICE = 13;

/** Wording a refusal takes about as long as parsing this many characters. */
const LENGTH_OF_A_REFUSAL = 2048;

/**
 * Walks JSON text and checks its syntax. Unlike `JSON.parse` it builds only what it is asked for, so a
 * payload costs no memory beyond its text, whatever its shape.
 */
export class Scanner {
  readonly #text: string;
  readonly #slices: Slices | undefined;
  #at = 0;
  #entries = 0;

  constructor(text: string, slices?: Slices) {
    this.#text = text;
    this.#slices = slices;
  }

  get at(): number {
    return this.#at;
  }

  /** The code of the next character that is not white space. */
  peek(): number {
    for (; this.#at < this.#text.length; this.#at++) {
      const code = this.#text.charCodeAt(this.#at);
      if (code !== SPACE && code !== 0x0a && code !== 0x0d && code !== 0x09) return code;
    }
    return END;
  }

  get atEnd(): boolean {
    return this.peek() === END;
  }

  /** Consumes `true`, `false` or `null`, if it is next. */
  word(word: string): boolean {
    if (this.peek() !== word.charCodeAt(0) || !this.#text.startsWith(word, this.#at)) return false;
    this.#at += word.length;
    return true;
  }

  /** Consumes `[]`, if it is next. */
  emptyArray(): boolean {
    if (this.peek() !== OPEN_ARRAY) return false;
    const start = this.#at;
    if (!this.enter(CLOSE_ARRAY)) return true;
    this.#at = start;
    return false;
  }

  /** Consumes a number, if one is next. */
  number(): number | undefined {
    this.peek();
    const start = this.#at;
    return this.#match(NUMBER) ? Number(this.#text.slice(start, this.#at)) : undefined;
  }

  /** Call when a quote is next. */
  string(): string {
    const start = this.#at;
    const escaped = this.#skipString();
    if (escaped || this.#at - start - 2 >= SHARED_SLICE) return JSON.parse(this.#text.slice(start, this.#at));
    return this.#text.slice(start + 1, this.#at - 1);
  }

  /** A field's name, and the colon after it. */
  key(): string {
    this.#beforeKey();
    const key = this.string();
    this.#afterKey();
    return key;
  }

  /** Call when a bracket is next. Says whether the object or array has a first entry. */
  enter(closer: number): boolean {
    this.#at++;
    return !this.#take(closer);
  }

  /** Call when a list is next. If an earlier slice began it, this goes on to where that was, and gives the items so far. */
  resumeList(): unknown[] | undefined {
    const progress = this.#slices?.lists.get(this.#at);
    if (progress === undefined) return undefined;
    this.#at = progress.at;
    this.#entries = progress.entries;
    progress.items.length = progress.count;
    return progress.items;
  }

  /** Call before an item of a list, to let a slice end there. */
  beforeItem(listStart: number, items: unknown[]): void {
    this.#slices?.note(listStart, { items, count: items.length, at: this.#at, entries: this.#entries });
  }

  /** Call after each entry. Says whether there is another. */
  next(closer: number): boolean {
    if (++this.#entries > LIMITS.valuesPerBody) {
      const detail = `The body has over ${LIMITS.valuesPerBody} fields and list items. Split the request.`;
      throw new Problem('too_large', detail);
    }
    return this.#another(closer);
  }

  /** The text of the next value, whatever it is. It keeps its own stack, so depth cannot overflow ours. */
  span(deepest: number = LIMITS.nesting): string {
    this.peek();
    const start = this.#at;
    const closers: number[] = [];
    do {
      const code = this.peek();
      let entered = false;
      if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
        if (closers.length === deepest) {
          throw new BadField(`is nested more than ${LIMITS.nesting} deep. Flatten it.`);
        }
        const closer = code === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
        entered = this.enter(closer);
        if (entered) closers.push(closer);
      } else {
        this.#skipScalar(code);
      }
      while (!entered && closers.length > 0 && !this.#another(closers.at(-1) as number)) closers.pop();
      if (closers.at(-1) === CLOSE_OBJECT) {
        this.#beforeKey();
        this.#skipString();
        this.#afterKey();
      }
    } while (closers.length > 0);
    return this.#text.slice(start, this.#at);
  }

  /** Goes back to the start of a value that has been refused, and passes over it. It must still be JSON. */
  passOver(start: number): void {
    this.#at = start;
    // It may have been refused for its depth. This bound is only for the sake of memory.
    this.span(LIMITS.valuesPerBody);
    this.#slices?.charge(LENGTH_OF_A_REFUSAL);
  }

  syntaxError(expected: string): Problem {
    return syntaxError(this.#text, this.#at, expected);
  }

  #another(closer: number): boolean {
    if (this.#take(COMMA)) return true;
    if (this.#take(closer)) return false;
    throw this.syntaxError(`a comma or ${String.fromCharCode(closer)}`);
  }

  #beforeKey(): void {
    if (this.peek() !== QUOTE) throw this.syntaxError('a name in double quotes');
  }

  #afterKey(): void {
    if (!this.#take(COLON)) throw this.syntaxError('a colon');
  }

  #skipScalar(code: number): void {
    if (code === QUOTE) this.#skipString();
    else if (!(this.#match(NUMBER) || this.word('true') || this.word('false') || this.word('null'))) {
      throw this.syntaxError('a value');
    }
  }

  /** Says whether the string has an escape. */
  #skipString(): boolean {
    const text = this.#text;
    let escaped = false;
    let at = this.#at + 1;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        this.#at = at + 1;
        return escaped;
      }
      if (code >= SPACE && code !== BACKSLASH) {
        at++;
        continue;
      }
      this.#at = at;
      if (code !== BACKSLASH) throw this.syntaxError('an escape such as \\n in place of a control character');
      if (!this.#match(ESCAPE)) throw this.syntaxError('a valid escape (write a backslash as \\\\)');
      escaped = true;
      at = this.#at;
    }
    this.#at = at;
    throw this.syntaxError('a closing quote');
  }

  #take(code: number): boolean {
    if (this.peek() !== code) return false;
    this.#at++;
    return true;
  }

  #match(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }
}

/** Says where and why, and quotes nothing: the text may be a payload. */
function syntaxError(text: string, at: number, expected: string): Problem {
  let line = 1;
  let lineStart = 0;
  for (let index = 0; index < at; index++) {
    if (text.charCodeAt(index) !== 0x0a) continue;
    line++;
    lineStart = index + 1;
  }
  const place = `line ${line}, column ${at - lineStart + 1}${at >= text.length ? ', where it ends' : ''}`;
  const sentences = [`The body is not valid JSON: expected ${expected} at ${place}.`, hintAt(text, at)];
  return new Problem('invalid_request', sentences.join(' ').trimEnd());
}

const KINDS: Readonly<Record<string, string>> = {
  '"': 'a string',
  '{': 'an object',
  '[': 'a list',
  t: 'a boolean',
  f: 'a boolean',
  n: 'null',
};

/** Reads the value first, so that broken JSON is reported as that and not as a value of the wrong type. */
export function wrongType(scanner: Scanner, wanted: string): BadField {
  const found = KINDS[scanner.span().charAt(0)] ?? 'a number';
  return new BadField(`must be ${wanted}, not ${found}.`);
}

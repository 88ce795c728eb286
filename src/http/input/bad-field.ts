import { Problem, type ProblemCode } from '../../contract/index.ts';

/** A complaint about a value. It learns its path as it is thrown outwards, so good input pays for none. */
export class BadField extends Error {
  readonly #code: ProblemCode;
  #path = '';

  /** The complaint follows the field's name: "must be …". */
  constructor(complaint: string, code: ProblemCode = 'invalid_request') {
    super(complaint);
    this.#code = code;
  }

  within(step: string | number): this {
    const rest = this.#path === '' || this.#path.startsWith('[') ? this.#path : `.${this.#path}`;
    this.#path = (typeof step === 'number' ? `[${step}]` : printable(step)) + rest;
    return this;
  }

  toProblem(): Problem {
    return new Problem(this.#code, `${this.#path || 'The body'} ${this.message}`);
  }
}

export const within = (step: string | number, error: unknown): unknown =>
  error instanceof BadField ? error.within(step) : error;

/** A caller's text, made short and safe to show in a terminal. */
export function printable(text: string): string {
  if (/^[\w$-]{1,60}$/.test(text)) return text;
  const quoted = JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
  return quoted.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

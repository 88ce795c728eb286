import fc from 'fast-check';

export const whiteSpace = fc.constantFrom('', '', '', ' ', '\n', '\r\n', '\t ');

const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The name as a JSON string, with any of its letters escaped. */
export const spelled = (name) =>
  fc
    .tuple(...[...name].map((letter) => fc.constantFrom(letter, letter, escaped(letter))))
    .map((letters) => `"${letters.join('')}"`);

const piece = fc.constantFrom(
  ...['a', 'é', '😀', '\u2028', '\x7f', ' ', '{', '}', '[', ']', ',', ':', '/', '__proto__', 'payload'],
  ...['\\"', '\\\\', '\\/', '\\n', '\\u0000', '\\ud83d', '\\uDE00'],
);
const string = fc.array(piece, { maxLength: 6 }).map((pieces) => `"${pieces.join('')}"`);

const scalar = fc.oneof(
  string,
  fc.constantFrom('true', 'false', 'null', '-0', '1.0', '1e400', '1E-2', '0.10', '9007199254740993'),
  fc.bigInt().map(String),
);

/** JSON in spellings that `JSON.stringify` never uses. */
export const jsonText = fc.letrec((tie) => ({
  value: fc
    .tuple(whiteSpace, fc.oneof({ maxDepth: 4 }, scalar, tie('array'), tie('object')), whiteSpace)
    .map((parts) => parts.join('')),
  array: fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join(',') || ' '}]`),
  object: fc
    .array(fc.tuple(whiteSpace, string, tie('value')), { maxLength: 3 })
    .map((fields) => `{${fields.map(([space, key, value]) => `${space}${key}:${value}`).join(',')}}`),
})).value;

const damage = fc.constantFrom('', ...'"\\{}[],:0-+.eEun/ \n\0\u00a0\ufeff');

/** The text with a few characters dropped, changed or added. */
export const mutated = (text) =>
  fc.tuple(text, fc.nat(), fc.nat(2), damage).map(([whole, place, dropped, added]) => {
    const at = place % (whole.length + 1);
    return whole.slice(0, at) + added + whole.slice(at + dropped);
  });

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../../src/contract/index.ts';
import { decodeBody } from '../../src/http/input/decode.ts';

const RUNS = { seed: 1, numRuns: 1000 };
const BOM = '\ufeff';

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(BOM + text),
  (text) => Buffer.from(BOM + text, 'utf16le'),
  (text) => Buffer.from(BOM + text, 'utf16le').swap16(),
];

test('any text survives each encoding', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(...ENCODINGS), (rest, encode) => {
      expect(decodeBody(encode(`{"${rest}`))).toBe(`{"${rest}`);
    }),
    RUNS,
  );
});

test('bytes are refused or decoded without loss, never repaired', () => {
  const marks = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0x7b, 0xd8, 0xdc, 0xc3, 0xa9, 0xed, 0xa0, 0x80));
  fc.assert(
    fc.property(marks, fc.array(byte, { maxLength: 6 }), (mark, rest) => {
      const bytes = Buffer.from([...mark, ...rest]);
      try {
        const text = decodeBody(bytes);
        return text.isWellFormed() && ENCODINGS.some((encode) => encode(text).equals(bytes));
      } catch (error) {
        return error instanceof Problem && error.status === 400;
      }
    }),
    { ...RUNS, numRuns: 5000 },
  );
});

test.each([
  ['Latin-1', Buffer.from('{"type":"café"}', 'latin1'), 'not valid UTF-8, at byte 13'],
  ['UTF-16 without its mark', Buffer.from('{}', 'utf16le'), 'UTF-16 without a byte-order mark'],
  ['UTF-16 cut in mid-character', Buffer.from(`${BOM}{}`, 'utf16le').subarray(0, 5), 'not valid UTF-16LE'],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x7b, 0, 0, 0]), 'UTF-32'],
  ['gzip', Buffer.from([0x1f, 0x8b, 8, 0]), 'compressed'],
])('%s is named as the cause', (_name, bytes, cause) => {
  expect(() => decodeBody(bytes)).toThrow(cause);
});

import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLines } from '../../src/cli/commands/enqueue/lines.ts';

const ENCODERS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-16 LE': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(text, 'utf16le').swap16(),
};

async function linesOf(bytes, chunkSize = bytes.length) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  const lines = [];
  for await (const { number, text } of readLines(chunks())) lines.push([number, text]);
  return lines;
}

// Side by side in UTF-16, U+0A0A and U+0100 hold the bytes of a line feed.
const character = fc.constantFrom('a', ' ', 'é', '😀', '\u0a0a', '\u0100', '\u2028');

it.each(Object.keys(ENCODERS))(
  'reads %s with any mark and line ending, wherever the chunks end',
  async (encoding) => {
    const property = fc.asyncProperty(
      fc.array(fc.string({ unit: character }), { minLength: 1 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\ufeff'),
      fc.integer({ min: 1, max: 9 }),
      async (values, ending, mark, chunkSize) => {
        const lines = values.map((value) => `"${value}"`);
        const bytes = ENCODERS[encoding](mark + lines.join(ending));
        expect(await linesOf(bytes, chunkSize)).toEqual(lines.map((line, index) => [index + 1, line]));
      },
    );
    await fc.assert(property, { seed: 1 });
  },
);

it('counts blank lines, and drops the mark where two files were joined', async () => {
  expect(await linesOf(Buffer.from('\ufeff1\r\n\r\n\ufeff2\n'))).toEqual([
    [1, '1'],
    [2, ''],
    [3, '2'],
  ]);
  expect(await linesOf(Buffer.from('1'))).toEqual([[1, '1']]);
  expect(await linesOf(Buffer.from('\ufeff1', 'utf16le'))).toEqual([[1, '1']]);
  expect(await linesOf(Buffer.alloc(0))).toEqual([]);
});

it.each([
  ['Latin-1', Buffer.from('1\n2\n"café"\n', 'latin1'), /^Line 3: it is not valid UTF-8/],
  [
    'UTF-16 that is cut short',
    Buffer.from('1\n22', 'utf16le').subarray(0, -1),
    /^Line 2: it is not valid UTF-16/,
  ],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x31, 0, 0, 0]), /UTF-32/],
  ['gzip', gzipSync('1\n'), /compressed/],
  ['an endless line', Buffer.alloc(33 * 1024 * 1024, 'x'), /^Line 1: it is longer/],
])('refuses %s', async (_, bytes, message) => {
  await expect(linesOf(bytes, 65_536)).rejects.toThrow(message);
});

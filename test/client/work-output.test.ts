import { expect, test } from 'vitest';
import { Head, resultOf, Tail } from '../../src/cli/work/output.ts';
import { stringifyJson } from '../../src/client/index.ts';

function resultFor(output, limit = 1024) {
  const head = new Head(limit);
  for (const byte of Buffer.from(output)) head.add(Buffer.of(byte));
  return stringifyJson(resultOf(head));
}

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['nothing', '', undefined],
  ['JSON', '{"n": 9007199254740993}\n', '{"n": 9007199254740993}'],
  ['JSON with a mark and CRLF', '\uFEFF["é"]\r\n', '["é"]'],
  ['JSON in UTF-16', utf16('["é"]\r\n'), '["é"]'],
  ['JSON in big-endian UTF-16', utf16('["é"]').swap16(), '["é"]'],
  ['text', ' two\nlines\n', '" two\\nlines"'],
  ['JSON lines', '1\n2\n', '"1\\n2"'],
  ['bytes that are not text', Buffer.of(0x63, 0xe9), '{"base64":"Y+k="}'],
])('the result for %s', (_, output, expected) => {
  expect(resultFor(output)).toBe(expected);
});

test('output over the limit is marked as cut, between two characters', () => {
  expect(JSON.parse(resultFor(`a${'😀'.repeat(500)}`))).toEqual({
    truncated: true,
    bytes: 2001,
    start: `a${'😀'.repeat(31)}`,
  });
});

test('output that only its escapes take over the limit stays under it', () => {
  const result = resultFor('\0'.repeat(1000));
  expect(JSON.parse(result)).toMatchObject({ truncated: true, bytes: 1000 });
  expect(result.length).toBeLessThanOrEqual(1024);
});

test('the tail keeps the last whole characters', () => {
  const tail = new Tail(10);
  for (const chunk of ['x'.repeat(100), '😀😀', 'end\n']) tail.add(Buffer.from(chunk));
  expect(tail.text()).toBe('…😀end');
});

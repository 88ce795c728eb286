import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { JsonText, stringifyJson } from '../../src/client/index.ts';
import { parseAnswer } from '../../src/client/json/parse-answer.ts';

const AWKWARD = [
  '9007199254740993',
  '1.0',
  '1e400',
  '{"zz":1, "a":2,"2":3,"1":4,"__proto__":{"payload":5}}',
  '"\\u0000 \\ud83d \\\\"',
  '["}", "\\"payload\\":", {"result": [1, {}]}]',
  '"$& $1"',
];

test('text mode keeps any value as it was, and writes it back the same', () => {
  const texts = fc.oneof(
    fc.constantFrom(...AWKWARD),
    fc.json().filter((text) => text !== 'null'),
  );
  fc.assert(
    fc.property(texts, texts, fc.string(), (payload, result, type) => {
      const answer = `{"jobs":[{"type":${JSON.stringify(type)},"payload":${payload},"cost":0,"result":${result}}]}`;
      const parsed = parseAnswer(answer, 'text');
      expect(parsed).toEqual({
        jobs: [{ type, payload: { text: payload }, cost: 0, result: { text: result } }],
      });
      expect(stringifyJson(parsed)).toBe(answer);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('text mode leaves metadata, nulls and look-alike values alone', () => {
  const answer = '{"type":"payload","metadata":{"payload":"x"},"checkpoint":null,"payload":0}';
  expect(parseAnswer(answer, 'text')).toEqual({ ...JSON.parse(answer), payload: new JsonText('0') });
});

test('bigint mode changes only the integers that a number would round', () => {
  const answer =
    '{"payload":[9007199254740991,-9007199254740993,"9007199254740993",0.12345678901234567,1e21]}';
  expect(parseAnswer(answer, 'bigint')).toEqual({
    payload: [9007199254740991, -9007199254740993n, '9007199254740993', 0.12345678901234566, 1e21],
  });
});

test('a bigint is written as its digits', () => {
  expect(stringifyJson({ id: 2n ** 64n, at: new Date(0) })).toBe(
    '{"id":18446744073709551616,"at":"1970-01-01T00:00:00.000Z"}',
  );
});

test('text that is more than one value cannot be spliced into a request', () => {
  expect(() => new JsonText('1,"priority":1000')).toThrow(SyntaxError);
});

test('half an emoji is escaped, so that it survives UTF-8', () => {
  expect(new JsonText('"\ud83d 😀"').text).toBe('"\\ud83d 😀"');
});

test('a bigint is written as its digits even where the program has given it a toJSON', () => {
  BigInt.prototype.toJSON = function () {
    return this.toString();
  };
  onTestFinished(() => void delete BigInt.prototype.toJSON);
  expect(stringifyJson([5n, new JsonText('1.0')])).toBe('[5,1.0]');
});

test("text inside a value's own toJSON is written as that method asks", () => {
  const inner = [new JsonText('1.0')];
  expect(stringifyJson([{ toJSON: () => JSON.stringify(inner) }, inner])).toBe('["[1]",[1.0]]');
  expect(stringifyJson([{ toJSON: () => stringifyJson(inner) }, inner])).toBe('["[1.0]",[1.0]]');
  expect(JSON.stringify(inner)).toBe('[1]');
});

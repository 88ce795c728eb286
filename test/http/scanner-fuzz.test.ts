import fc from 'fast-check';
import { type ParseError, parseTree } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { BulkEnqueueRequest, LIMITS, NewJob, Problem } from '../../src/contract/index.ts';
import { bodyParser } from '../../src/http/input/body.ts';
import { Scanner } from '../../src/http/input/scanner.ts';
import { jsonText, mutated, spelled, whiteSpace } from './json-text.ts';

const RUNS = { seed: 1, numRuns: 2000 };

function treeOf(text) {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true, allowTrailingComma: false });
  return errors.length === 0 ? tree : undefined;
}

const spanOf = (text, node) => text.slice(node.offset, node.offset + node.length);
const lastField = (node, name) =>
  node.children.findLast(({ children }) => children[0].value === name)?.children[1];

function scan(text) {
  const scanner = new Scanner(text);
  try {
    const span = scanner.span();
    return scanner.atEnd ? span : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test('the scanner accepts just what JSON.parse accepts, and finds the span that jsonc-parser finds', () => {
  const seen = { valid: 0, broken: 0 };
  fc.assert(
    fc.property(fc.oneof(jsonText, mutated(jsonText)), (text) => {
      const valid = parses(text);
      seen[valid ? 'valid' : 'broken']++;
      expect(scan(text)).toBe(valid ? spanOf(text, treeOf(text)) : undefined);
    }),
    { ...RUNS, numRuns: 6000 },
  );
  expect(Math.min(seen.valid, seen.broken)).toBeGreaterThan(1000);
});

const field = (name, value) =>
  fc.tuple(whiteSpace, spelled(name), whiteSpace, value).map(([a, key, b, text]) => `${a}${key}${b}:${text}`);

const job = fc
  .array(
    fc.oneof(
      field('payload', jsonText),
      field('type', fc.constantFrom('"payload"', '"\\"payload\\":1"', 'null', '"}],\\\\"')),
      field('metadata', fc.constantFrom('{"payload":"x"}', '{"__proto__":"x"}', '[ ]')),
    ),
    { maxLength: 4 },
  )
  .map((fields) => `{${['"queue":"q"', ...fields].join(',')}}`);

const bulk = fc.array(job, { maxLength: 4 }).map((jobs) => `{"jobs":[${jobs.join(',')}]}`);
const parseBulk = bodyParser(BulkEnqueueRequest, LIMITS);

test("each job gets its own payload's text, however its key is spelled or repeated", () => {
  fc.assert(
    fc.property(bulk, (text) => {
      const expected = lastField(treeOf(text), 'jobs').children.map((node) => {
        const payload = lastField(node, 'payload');
        return {
          payload: payload && spanOf(text, payload),
          type: lastField(node, 'type')?.value ?? undefined,
        };
      });
      const found = parseBulk(text).jobs.map(({ payload, type }) => ({ payload: payload?.text, type }));
      expect(found).toEqual(expected);
    }),
    RUNS,
  );
});

test('a damaged body is either still JSON or refused with a problem', () => {
  fc.assert(
    fc.property(mutated(bulk), (text) => {
      try {
        parseBulk(text);
      } catch (error) {
        return error instanceof Problem && error.status === 400;
      }
      return parses(text);
    }),
    RUNS,
  );
});

test('nesting is allowed to its limit, and refused beyond it without overflowing the stack', () => {
  const parse = bodyParser(NewJob, LIMITS);
  const nested = (depth) => `${'[{"a":'.repeat(depth / 2)}0${'}]'.repeat(depth / 2)}`;
  expect(parse(`{"payload":${nested(256)}}`).payload.text).toBe(nested(256));
  for (const payload of [`[${nested(256)}]`, '['.repeat(5_000_000)]) {
    expect(() => parse(`{"payload":${payload}}`)).toThrow('payload is nested more than 256 deep');
  }
});

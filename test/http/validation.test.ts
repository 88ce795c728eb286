import fc from 'fast-check';
import Value from 'typebox/value';
import { describe, expect, test } from 'vitest';
import * as contract from '../../src/contract/index.ts';
import { bodyParser } from '../../src/http/input/body.ts';
import { parameterParser } from '../../src/http/input/parameters.ts';

const { BulkEnqueueRequest, ClaimRequest, FailRequest, JobListQuery, LIMITS, NewApiKey, NewJob } = contract;

const parse = (schema, body) =>
  bodyParser(schema, LIMITS)(typeof body === 'string' ? body : JSON.stringify(body));

describe('a refusal names the field and the cure', () => {
  test('splitting is advised only where it helps', () => {
    const jobs = Array(LIMITS.jobsPerEnqueue + 1).fill({ queue: 'q' });
    expect(() => parse(BulkEnqueueRequest, { jobs })).toThrow('at most 10000 items. Split the request.');
    expect(() => parse(NewJob, { tags: Array(17).fill('a') })).toThrow(/^tags must have at most 16 items\.$/);
  });

  test.each([
    [{ priorty: 1 }, 'priorty is not a known field. Did you mean priority?'],
    [{ max_attempts: 1 }, 'Did you mean maxAttempts?'],
    [{ delayMs: 1 }, 'Did you mean delaySeconds?'],
    [{ data: 1 }, 'Did you mean payload?'],
    [{ email: 'a' }, "email is not a known field. A job's own data goes inside payload."],
    [{ retry: { base: 1 } }, 'retry.base is not a known field. Did you mean baseSeconds?'],
    ['{"__proto__":{}}', '__proto__ is not a known field'],
    [{ '\x1b[2J\x9b': 1 }, '"\\u001b[2J\\u{9b}" is not a known field'],
    [{ priority: '1' }, 'priority must be a number, not a string.'],
    [{ priority: 1.5 }, 'priority must be a whole number from -1000 to 1000.'],
    ['{"delaySeconds":1e400}', 'delaySeconds must be a number from 0 to'],
    [{ type: 7 }, 'type must be a string, not a number.'],
    [{ type: '' }, 'type must not be empty.'],
    [{ group: '😀'.repeat(256) }, 'group must be at most 255 characters long.'],
    [{ uniqueKey: 'a\0' }, 'uniqueKey must not hold a NUL character.'],
    [{ uniqueKey: 'a\ud83d' }, 'uniqueKey must not hold a lone surrogate'],
    [{ onDuplicate: 'replac' }, 'onDuplicate must be one of keep, replace. Did you mean replace?'],
    [{ dependsOn: ['1', 2] }, 'dependsOn[1] must be a string, not a number.'],
    [{ dependsOn: [null] }, 'dependsOn[0] must be a string, not null.'],
    [{ metadata: { tries: 1 } }, 'metadata.tries must be a string, not a number.'],
    [{ metadata: { a: 'é'.repeat(2045) } }, 'metadata is over its limit of 4096 bytes'],
    [{ runAt: '2030-01-01T00:00:00' }, 'runAt has no offset from UTC'],
    [{ runAt: '2030-02-30T00:00:00Z' }, 'runAt is not a possible date'],
    [{ runAt: '2030-01-01T24:00:00Z' }, 'runAt is not a possible date'],
    [{ runAt: '0001-01-01T00:00:00+01:00' }, 'runAt must be in the years 0001 to 9999'],
    [{ runAt: 'tomorrow' }, 'runAt must be an RFC 3339 time'],
    ['[{}]', 'The body must be an object, not a list.'],
    ['{\n  "type": "a",\n}', 'expected a name in double quotes at line 3, column 1'],
    ['{"payload":"C:\\data"}', 'write a backslash as \\\\'],
    ['{"payload":[1', 'where it ends'],
    ['{}\n{}', 'expected the end, after one object, at line 2'],
    ['{"payload":[1,]}', 'no comma after the last item'],
    ['{"payload":-Infinity}', 'no NaN or Infinity'],
    ['{"payload":True}', 'JSON writes true, false and null'],
    ['// a job\n{}', 'no comments'],
    ["{'type':'a'}", 'double quotes, which a shell'],
    ['type=a', 'not valid JSON'],
  ])('%j', (body, detail) => {
    expect(() => parse(NewJob, body)).toThrow(detail);
  });

  test.each([
    [BulkEnqueueRequest, { jobs: [{ queue: 'q' }, {}] }, 'jobs[1].queue is required.'],
    [BulkEnqueueRequest, { jobs: [{ queue: 'a b' }] }, 'jobs[0].queue must start with a letter or digit'],
    [BulkEnqueueRequest, { jobs: [{ queue: 'q\n' }] }, 'jobs[0].queue must start with a letter or digit'],
    [BulkEnqueueRequest, { jobs: [], shuffle: 1 }, 'shuffle must be true or false, not a number.'],
    [ClaimRequest, '', 'queues is required.'],
    [ClaimRequest, { queue: 'q' }, 'Did you mean queues?'],
    [ClaimRequest, { queues: [] }, 'queues must not be empty.'],
    [NewApiKey, { name: 'a', scopes: ['read'], queues: [] }, 'queues must not be empty.'],
    [NewApiKey, { name: 'a', scopes: ['read'], queues: null }, 'queues must be a list, not null.'],
  ])('in $title', (schema, body, detail) => {
    expect(() => parse(schema, body)).toThrow(detail);
  });
});

test('null and [] mean "not given", except in an any-JSON field', () => {
  const job = parse(NewJob, {
    type: null,
    dependsOn: [],
    metadata: [],
    retry: { jitter: null },
    payload: null,
  });
  expect(job).toStrictEqual({ retry: {}, payload: new contract.RawJson('null') });
});

test.each([
  ['2030-01-31T09:30:00Z', '2030-01-31T09:30:00Z'],
  ['2030-01-31 09:30:00+05:30', '2030-01-31T04:00:00Z'],
  ['2030-01-31t09:30:00.123456789z', '2030-01-31T09:30:00.123456Z'],
  ['2030-01-31T09:30:00-23:59', '2030-02-01T09:29:00Z'],
  ['2030-01-31 09:30:00+02', '2030-01-31T07:30:00Z'],
  ['2028-02-29T23:59:60+0000', '2028-03-01T00:00:00Z'],
  ['0050-06-01T00:00:00Z', '0050-06-01T00:00:00Z'],
])('the time %s is %s', (runAt, utc) => {
  expect(parse(NewJob, { runAt }).runAt).toBe(utc);
});

test.each([
  ['boom', { message: 'boom' }],
  [
    { message: 'a\0\ud83d', code: 429, stack: null, name: 'Error' },
    { message: 'a\0\ud83d', code: '429' },
  ],
  [{ message: ['a'] }, { message: '["a"]' }],
  [{ msg: 'boom', line: 3 }, { message: 'msg: boom, line: 3' }],
])('the error %j is not refused', (error, report) => {
  expect(parse(FailRequest, { leaseToken: 't', error }).error).toStrictEqual(report);
});

test('query parameters are converted, and checked like fields', () => {
  const parseQuery = parameterParser(JobListQuery);
  const given = { limit: '5', full: 'true', cursor: '', finishedAfter: '2030-01-01T02:00:00 02:00' };
  expect(parseQuery(given)).toStrictEqual({ limit: 5, full: true, finishedAfter: '2030-01-01T00:00:00Z' });
  expect(() => parseQuery({ limit: '0x10' })).toThrow('limit must be a whole number from 1 to 1000.');
  expect(() => parseQuery({ full: 'yes' })).toThrow('full must be true or false.');
  expect(() => parseQuery({ state: ['ready', 'failed'] })).toThrow('state must be given only once.');
  expect(() => parseQuery({ stat: 'ready' })).toThrow('stat is not a known parameter. Did you mean state?');
});

test('a schema with a rule that nothing would enforce is rejected', () => {
  expect(() => bodyParser({ type: 'number', multipleOf: 2 }, LIMITS)).toThrow('multipleOf');
});

test("the parser agrees with TypeBox's own validator", () => {
  const numbers = [-1001, -1000, -1, 0, 0.001, 0.5, 1, 55, 56, 1000, 1001, 10_001, 43_201, 1e9, 2 ** 53];
  const texts = ['', 'q', '-q', 'keep', 'linear', 'x'.repeat(129), 'x'.repeat(255), 'x'.repeat(256)];
  const scalar = fc.constantFrom(...numbers, ...texts, true, false);
  const near = ({ properties, items, required = [] }) => {
    if (items) return fc.oneof(fc.array(near(items), { minLength: 1, maxLength: 2 }), scalar);
    if (!properties) return scalar;
    const some = fc
      .subarray(Object.keys(properties), { maxLength: 2 })
      .map((names) => [...required, ...names]);
    return some.chain((names) =>
      fc.record(Object.fromEntries(names.map((name) => [name, near(properties[name])]))),
    );
  };
  for (const schema of [NewJob, ClaimRequest, contract.QueuePatch, contract.GroupPatch]) {
    const parser = bodyParser(schema, LIMITS);
    for (const body of fc.sample(near(schema), { seed: 1, numRuns: 1500 })) {
      const check = expect(() => parser(JSON.stringify(body)), JSON.stringify(body));
      if (Value.Check(schema, body)) check.not.toThrow();
      else check.toThrow(contract.Problem);
    }
  }
});

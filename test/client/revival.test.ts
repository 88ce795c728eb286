import { type } from 'arktype';
import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { z as zod3 } from 'zod/v3';
import { defineTask } from '../../src/client/index.ts';
import { TestQueue } from '../../src/client/testing/index.ts';

const TEXT = '2031-03-04T05:06:07.089Z';
const DATE = new Date(TEXT);
const LARGE = 2n ** 63n - 1n;

/** What a handler gets of a payload that a producer gave. */
async function trip(schema, payload) {
  const task = defineTask({ name: 't', queue: 'q', payload: schema });
  const queue = new TestQueue();
  const seen = [];
  await queue.client.enqueue(task, payload);
  await queue.drain([task.handler((job) => void seen.push(job.payload))]);
  return seen[0];
}

const arkType = {
  ...Object.fromEntries(['string', 'number', 'bigint'].map((name) => [name, () => type(name)])),
  date: () => type('Date'),
  object: type,
  literal: type.unit,
  array: (item) => item.array(),
  nullable: (inner) => inner.or('null'),
  union: (branches) => branches.reduce((all, branch) => all.or(branch)),
};

describe.each([
  ['zod', z],
  ['valibot', v],
  ['zod 3', zod3],
  ['ArkType', arkType],
])('with %s', (_, s) => {
  test('dates and bigints arrive as they were sent, and what only looks like one stays as it is', async () => {
    const schema = s.object({
      text: s.string(),
      count: s.number(),
      huge: s.number(),
      rows: s.array(s.object({ at: s.nullable(s.date()), ids: s.array(s.bigint()) })),
    });
    const rows = [
      { at: DATE, ids: [1n, LARGE, -LARGE] },
      { at: null, ids: [] },
    ];
    const payload = { text: TEXT, count: 1, huge: 1e17, rows };
    expect(await trip(schema, payload)).toStrictEqual(payload);
    expect(await trip(s.date(), DATE)).toStrictEqual(DATE);
  });

  test('so they do in unions', async () => {
    const schema = s.array(
      s.union([
        s.object({ kind: s.literal(1), at: s.date(), note: s.string() }),
        s.object({ kind: s.literal(2), ids: s.array(s.bigint()), until: s.date() }),
        s.date(),
      ]),
    );
    const payload = [{ kind: 2, ids: [1n, 2n], until: DATE }, DATE, { kind: 1, at: DATE, note: TEXT }];
    expect(await trip(schema, payload)).toStrictEqual(payload);
  });

  test('a wrong type is refused with its path, and the date beside it is not blamed', async () => {
    const schema = s.object({ at: s.date(), rows: s.array(s.object({ sku: s.string() })) });
    await expect(trip(schema, { at: DATE, rows: [{ sku: 3 }] })).rejects.toThrow(
      /"t": rows\[0\]\.sku: [^;]*string[^;]*$/,
    );
  });
});

test.each([
  ['zod', z],
  ['valibot', v],
])('with %s, the branches of a union may want opposite things', async (_, s) => {
  const schema = s.union([
    s.object({ kind: s.literal('a'), x: s.date(), y: s.array(s.string()) }),
    s.object({ kind: s.literal('b'), x: s.string(), y: s.array(s.date()) }),
  ]);
  for (const payload of [
    { kind: 'a', x: DATE, y: Array(200).fill(TEXT) },
    { kind: 'b', x: TEXT, y: Array(200).fill(DATE) },
  ]) {
    expect(await trip(schema, payload)).toStrictEqual(payload);
  }
});

test('any value survives the trip through its zod schema, however its unions nest', async () => {
  const dates = fc.date({ min: new Date(0), max: DATE, noInvalidDate: true });
  const fieldsOf = (parts, pick) => Object.fromEntries(parts.map((part, index) => [`f${index}`, part[pick]]));
  const objectOf = (parts, kind = 0) => ({
    schema: z.object({ kind: z.literal(kind), ...fieldsOf(parts, 'schema') }),
    values: fc.record({ kind: fc.constant(kind), ...fieldsOf(parts, 'values') }),
  });
  const { shape } = fc.letrec((tie) => ({
    parts: fc.array(tie('shape'), { minLength: 1, maxLength: 3 }),
    shape: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        { schema: z.date(), values: dates },
        { schema: z.string(), values: fc.constant(TEXT) },
        { schema: z.bigint(), values: fc.constantFrom(1n, LARGE) },
        { schema: z.number(), values: fc.constantFrom(1, 1e17) },
      ),
      tie('shape').map(({ schema, values }) => ({
        schema: z.array(schema),
        values: fc.array(values, { maxLength: 3 }),
      })),
      fc.array(tie('parts'), { minLength: 2, maxLength: 3 }).map((lists) => {
        const branches = lists.map(objectOf);
        return {
          schema: z.union(branches.map(({ schema }) => schema)),
          values: fc.oneof(...branches.map(({ values }) => values)),
        };
      }),
    ),
  }));
  const cases = shape.chain(({ schema, values }) => fc.tuple(fc.constant(schema), values));
  await fc.assert(
    fc.asyncProperty(cases, async ([schema, value]) => void expect(await trip(schema, value)).toEqual(value)),
    { seed: 1 },
  );
});

test('a transform has acted once on what the handler sees, even one that changes its input', async () => {
  const schema = z.object({
    at: z.date(),
    cents: z.number().transform((euros) => euros * 100),
    log: z.any().transform((list) => list.push('seen') && list),
  });
  expect(await trip(schema, { at: DATE, cents: 2, log: [] })).toEqual({
    at: DATE,
    cents: 200,
    log: ['seen'],
  });
});

test('a null stands for an optional field that is absent, but not for a required one', async () => {
  const schema = z.object({ note: z.string().optional(), kept: z.null().optional(), to: z.string() });
  expect(await trip(schema, { note: null, kept: null, to: 'a' })).toStrictEqual({ kept: null, to: 'a' });
  await expect(trip(schema, { to: null })).rejects.toThrow(/to: .*received null/);
  expect(await trip(z.void(), undefined)).toBeUndefined();
});

test('a date that breaks a rule is refused for that, and a day that does not exist is no date', async () => {
  await expect(trip(z.date().max(new Date(0)), DATE)).rejects.toThrow('Too big');
  for (const text of ['2031-02-30T00:00:00Z', '2031-03-04T05:06:07', '2031-03-04', '2031-13-04T05:06:07Z']) {
    await expect(trip(z.date(), text)).rejects.toThrow('expected date, received string');
  }
});

test('neither a number nor a time passes for an object without required fields', async () => {
  for (const value of [TEXT, 3]) await expect(trip(z.object({}), value)).rejects.toThrow('expected object');
});

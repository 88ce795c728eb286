import { eq } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DatabaseError } from '../../src/db/database.ts';
import { queues } from '../../src/db/tables/index.ts';
import { toRfc3339 } from '../../src/db/values.ts';
import { createDatabase } from '../support/index.ts';

const { db, sql } = await createDatabase();
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test('reads every type in one way', async () => {
  const [row] =
    await sql(`select 7::int8 as small, 9007199254740993 as large, 1.50 as exact, 1.5::float8 as float,
    array[1, null]::int8[] as ids, array['5'::xid8] as xids, '{"a": [1]}'::json as json, true as yes,
    array['a,b', null, 'NULL'] as texts, '2030-01-02 03:04:05.123456+02'::timestamptz as time,
    array['2030-01-02 03:04:05+00'::timestamptz, null] as times, U&'\\FEFFx' as marked`);
  expect(row).toEqual({
    small: '7',
    large: '9007199254740993',
    exact: '1.50',
    float: 1.5,
    ids: ['1', null],
    xids: ['5'],
    json: { a: [1] },
    yes: true,
    texts: ['a,b', null, 'NULL'],
    time: '2030-01-02T01:04:05.123456Z',
    times: ['2030-01-02T03:04:05Z', null],
    marked: '\ufeffx',
  });
});

test('reads arrays of any texts and numbers', async () => {
  const tricky = fc.string({ unit: fc.constantFrom('a', ' ', ',', '{', '}', '"', '\\', '\n', 'NULL', 'é') });
  const columns = fc.record({
    texts: fc.array(fc.option(fc.oneof(tricky, fc.constantFrom('a b', 'a}', 'a,b', '', 'null')))),
    whole: fc.array(fc.option(fc.integer())),
    floats: fc.array(fc.option(fc.double().filter((value) => !Object.is(value, -0)))),
  });
  const echo = 'select $1::text[] as texts, $2::int4[] as whole, $3::float8[] as floats';
  await fc.assert(
    fc.asyncProperty(columns, async (row) => {
      expect(await sql(echo, [row.texts, row.whole, row.floats])).toEqual([{ ...row }]);
    }),
  );
  expect(await sql(`select '{{1,2},{3,null}}'::int4[] as nested, '[2:3]={7,8}'::int4[] as shifted`)).toEqual([
    {
      nested: [
        [1, 2],
        [3, null],
      ],
      shifted: [7, 8],
    },
  ]);
});

test('sends values unchanged', async () => {
  const texts = ['"{a,b}"\\', 'NULL', null, '', '😀'];
  const [row] = await sql(
    'select $1::text[] as texts, $2::int8[] as ids, $3::json::text as json, $4::xid8[] as xids, $5::float8[] as floats',
    [texts, ['9007199254740993'], '{"n": 1.0}', ['7'], [0.5, null]],
  );
  expect(row).toEqual({
    texts,
    ids: ['9007199254740993'],
    json: '{"n": 1.0}',
    xids: ['7'],
    floats: [0.5, null],
  });
});

test.each([
  ['2030-01-01 00:10:00.5+05:45', '2029-12-31T18:25:00.5Z'],
  ['2030-12-31 20:00:00.000001-08', '2031-01-01T04:00:00.000001Z'],
  ['1900-01-01 00:19:32+00:19:32', '1900-01-01T00:00:00Z'],
])('turns %s into UTC', (text, utc) => {
  expect(toRfc3339(text)).toBe(utc);
});

test('Drizzle gets the same values', async () => {
  const row = { name: 'orm', createdAt: '2030-01-02T03:04:05.000006Z', defaults: { priority: 1 } };
  await db.orm('insert', (orm) => orm.insert(queues).values(row));
  expect(
    await db.orm('read', (orm) => orm.select().from(queues).where(eq(queues.name, 'orm'))),
  ).toMatchObject([row]);
});

test('errors hold neither values nor statements', async () => {
  const duplicates = [{ name: 'MARKED' }, { name: 'MARKED' }];
  const errors = [
    await failure(sql('select $1::uuid', ['MARKED'])),
    await failure(sql('select $1::text::json', ['MARKED'])),
    await failure(db.orm('insert', (orm) => orm.insert(queues).values(duplicates))),
  ];
  expect(errors.map(({ sqlState }) => sqlState)).toEqual(['22P02', '22P02', '23505']);
  for (const error of errors) {
    expect(error).toBeInstanceOf(DatabaseError);
    expect(error.unavailable).toBe(false);
    expect(JSON.stringify({ ...error, stack: error.stack, cause: error.cause })).not.toMatch(/MARKED|\$1/);
  }
});

test('a refusal keeps its message', async () => {
  const error = await failure(
    sql(`do $$ begin raise exception using errcode = 'LH400', message = 'x: "y"'; end $$`),
  );
  expect(error).toMatchObject({ sqlState: 'LH400', message: 'x: "y"' });
});

test('a transaction commits whole or not at all', async () => {
  const insert = (on, name) => on.orm('insert', (orm) => orm.insert(queues).values({ name }));
  await db.transaction((transaction) => insert(transaction, 'kept'));
  const thrown = db.transaction(async (transaction) => {
    await insert(transaction, 'thrown');
    throw new Error('mine');
  });
  await expect(thrown).rejects.toThrow('mine');
  const swallowed = db.transaction(async (transaction) => {
    await insert(transaction, 'swallowed');
    await insert(transaction, 'kept').catch(() => {});
  });
  await expect(swallowed).rejects.toMatchObject({ sqlState: '25P02' });
  expect(await sql(`select name from leasehold.queues where name <> 'orm'`)).toEqual([{ name: 'kept' }]);
});

test('reports each statement by its label', async () => {
  const seen = [];
  db.onStatement((label, seconds, error) => seen.push([label, seconds > 0, error?.sqlState]));
  await db.query({ label: 'good', text: 'select 1' });
  await failure(db.transaction((transaction) => transaction.query({ label: 'bad', text: 'select 1 / 0' })));
  expect(seen).toEqual([
    ['good', true, undefined],
    ['bad', true, '22012'],
  ]);
  expect(db.pool()).toMatchObject({ open: 1, idle: 1, waiting: 0 });
});

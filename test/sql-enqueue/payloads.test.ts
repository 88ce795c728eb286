import { expect, it } from 'vitest';
import { startStack } from '../support/index.ts';

const { api, sql } = await startStack({ steered: true, maxPayloadBytes: 50_000 });

const enqueue = async (args, values = []) =>
  (await sql(`select leasehold.enqueue(${args}) as id`, values))[0].id;
const answerFor = async (id) => (await api.send('GET', `/v1/jobs/${id}`)).text;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

it.each(['$1', '$1::text', '$1::varchar', '$1::text::json'])(
  'keeps a payload given as %s byte for byte',
  async (form) => {
    const payload = '{"zz": 9007199254740993,\n "2":1.0, "1":1e400, "zz":"\\u0000 \\ud83d 😀 \'; --"}';
    expect(await answerFor(await enqueue(`'q', ${form}`, [` ${payload}\n`]))).toContain(
      `"payload":${payload},`,
    );
  },
);

it('takes every mix of argument types', async () => {
  const forms = (json) => [
    `'${json}'`,
    ...['text', 'varchar', 'json', 'jsonb'].map((type) => `'${json}'::${type}`),
  ];
  for (const payload of forms('{"n": 1}')) {
    expect((await api.job(await enqueue(`'q', ${payload}`))).payload).toEqual({ n: 1 });
    for (const options of forms('{"priority": 2}')) {
      const job = await api.job(await enqueue(`'q'::varchar, ${payload}, ${options}`));
      expect(job).toMatchObject({ payload: { n: 1 }, priority: 2 });
    }
  }
});

it.each([`'q'`, `'q', null`, `'q', null, null`, `'q', null::jsonb, 'null'`, `'q', options => '{}'`])(
  'needs no payload: enqueue(%s)',
  async (args) => {
    expect(await api.job(await enqueue(args))).toMatchObject({ state: 'ready', payload: null });
  },
);

it('takes a timestamptz and an id as they come', async () => {
  const options = `jsonb_build_object(
    'runAt', timestamptz '2130-01-01 12:00:00.5+02', 'dependsOn', array[leasehold.enqueue('q')])`;
  const job = await api.job(await enqueue(`'q', null, ${options}`));
  expect(Date.parse(job.runAt)).toBe(Date.parse('2130-01-01T10:00:00.5Z'));
  expect(job.dependsOn).toHaveLength(1);
});

it.each([
  ['at the configured limit', `"${'é'.repeat(24_999)}"`, null],
  ['over it', `"${'é'.repeat(24_999)}x"`, /^payload is over its limit of 50000 bytes/],
  ['256 deep', nested(256), null],
  ['256 deep, twice', `[${nested(255)},${nested(255)}]`, null],
  ['257 deep', nested(257), /^payload is nested more than 256/],
  ['20,000 deep', nested(20_000), /^payload is nested more than 256/],
  ['with brackets in strings', JSON.stringify(['\\', `"${'['.repeat(300)}`]), null],
  ['of plain text', 'hello', /^payload is not valid JSON/],
  ['of nothing', '', /^payload is not valid JSON/],
  ['with a control character', '1\u00012', /^payload is not valid JSON/],
  ['with more after it', '1, "priority": }', /^payload is not valid JSON/],
])('agrees with HTTP about a payload %s', async (_, payload, refusal) => {
  const { status } = await api.send('POST', '/v1/queues/q/jobs', `{"payload":${payload}}`);
  expect(status === 200).toBe(refusal === null);
  if (refusal) await expect(enqueue(`'q', $1`, [payload])).rejects.toThrow(refusal);
  else expect(await answerFor(await enqueue(`'q', $1`, [payload]))).toContain(payload);
});

import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { retryAfterSeconds } from '../../src/push/answers/retry-after.ts';
import { until } from '../support/index.ts';
import { jobIn, logOf, pushOne, pushTo, startPushStack, startReceiver } from './support.ts';

const LIMIT = 20_000;
const { api, clock } = await startPushStack({ maxPayloadBytes: LIMIT });

async function answeredWith(status, body, headers = {}, job = {}) {
  const receiver = await startReceiver((response) => response.writeHead(status, headers).end(body));
  return pushOne(api, receiver.url, {}, job);
}

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const typed = (type) => ({ 'content-type': type });
const bytes = (text) => Buffer.from(text, 'latin1');

describe('a 2xx', () => {
  it.each([
    [
      'JSON of any type',
      ' {"b": 1.0, "a":12345678901234567890}\n',
      typed('text/html'),
      '{"b": 1.0, "a":12345678901234567890}',
    ],
    ['text, though it claims to be JSON', '{"a":', typed('application/json'), '"{\\"a\\":"'],
    ['nothing', '', {}, 'null'],
    ['a BOM', '\uFEFF[1]', {}, '[1]'],
    ['NUL and bad UTF-8', bytes('a\0\xff'), {}, '"a\\u0000\uFFFD"'],
    ['another charset', bytes('caf\xe9'), typed('text/plain; charset="ISO-8859-1"'), '"café"'],
    ['UTF-8 under a wrong name', '["é"]', typed('application/json;charset=latin1'), '["é"]'],
    ['an unknown charset', bytes('\xe9'), typed('text/plain; charset=none'), '"\uFFFD"'],
    ['UTF-16', Buffer.from('\uFEFF["é"]', 'utf16le'), {}, '["é"]'],
    ['gzip', gzipSync('[1]'), { 'content-encoding': 'gzip' }, '[1]'],
    ['Brotli', brotliCompressSync('ok'), { 'content-encoding': 'br' }, '"ok"'],
    ['the deepest JSON', `["\\"[",${nested(255)}]`, {}, `["\\"[",${nested(255)}]`],
    ['JSON that is too deep', nested(257), {}, `"${nested(257)}"`],
    ['the longest JSON', '1'.repeat(LIMIT), {}, '1'.repeat(LIMIT)],
  ])('completes its job with %s', async (_what, body, headers, result) => {
    const { id, state } = await answeredWith(202, body, headers);
    expect(state).toBe('completed');
    expect((await api.send('GET', `/v1/jobs/${id}`)).text).toContain(`"result":${result},`);
  });

  it.each([
    ['too long', '1'.repeat(LIMIT + 1), {}],
    ['too long once it is escaped', '\n'.repeat(LIMIT - 10), {}],
    ['too long once it is unpacked', gzipSync('1'.repeat(LIMIT + 1)), { 'content-encoding': 'gzip' }],
    ['not what its encoding says', 'plain', { 'content-encoding': 'gzip' }],
  ])('completes its job without a result that is %s, and logs that', async (_what, body, headers) => {
    const job = await answeredWith(200, body, headers);
    expect(job).toMatchObject({ state: 'completed', result: null });
    expect(await logOf(api, job.id)).toEqual([expect.stringContaining('The result was dropped')]);
  });
});

describe('another status', () => {
  it.each([
    [500, {}],
    [429, {}],
    [503, { 'retry-after': 'soon 5' }],
    [400, { 'retry-after': '5' }],
  ])('such as %i with %o is a failed attempt', async (status, headers) => {
    const { errors } = await answeredWith(status, `No\0${'x'.repeat(9000)}`, headers);
    const message = `The receiver answered ${status}: No\uFFFD${'x'.repeat(997)}…`;
    expect(errors).toMatchObject([{ code: `http_${status}`, message }]);
  });

  it('fails the job for good if it is 410', async () => {
    expect(await answeredWith(410, '', {}, { maxAttempts: 5 })).toMatchObject({
      state: 'failed',
      attempt: 1,
    });
  });

  it('is not followed if it is a redirect', async () => {
    const elsewhere = await startReceiver();
    const { errors } = await answeredWith(307, '', { location: elsewhere.url });
    expect(errors).toMatchObject([{ code: 'http_307', message: expect.stringContaining('not followed') }]);
    expect(elsewhere.sockets.size).toBe(0);
  });

  it('is recorded without what it quotes of the URL', async () => {
    const receiver = await startReceiver((response, { url, headers }) => {
      const quotes = [
        url,
        decodeURIComponent(url),
        encodeURIComponent(url),
        headers.host,
        headers.authorization,
      ];
      response.writeHead(404).end(`No hooks at ${quotes.join(' ')} or hush-1, hush/2, hush-3`);
    });
    const url = `${receiver.url.replace('//', '//me:hush-3@')}/hooks/hush-1?token=hush%2F2`;
    const [{ message }] = (await pushOne(api, url)).errors;
    expect(message).toContain('404: No hooks at [hidden]');
    expect(message).not.toMatch(new RegExp(`hush|127|${btoa('me:hush-3')}`));
  });
});

describe('Retry-After', () => {
  it.each([
    [429, 'g', 'group_held'],
    [503, undefined, 'queue_held'],
  ])(
    'with %i spends no attempt, and holds back the like of a job of group %s',
    async (status, group, code) => {
      const receiver = await startReceiver((response) =>
        response.writeHead(receiver.deliveries.length === 1 ? status : 200, { 'retry-after': '99999' }).end(),
      );
      const queue = await pushTo(api, receiver.url);
      const first = await api.enqueue(queue, { group, maxAttempts: 1 });
      await until(async () => (await logOf(api, first)).length > 0);
      const [second, other] = await api.enqueueAll(queue, [{ group }, { group: 'other' }]);
      expect((await api.job(second)).reason.code).toBe(code);
      if (group) await jobIn(api, other, 'completed');
      else expect((await api.job(other)).reason.code).toBe(code);

      await clock.advance(3601);
      for (const id of [first, second, other])
        expect(await jobIn(api, id, 'completed')).toMatchObject({ attempt: 1, errors: [] });
    },
  );

  it('is read as seconds or a date, from a second to an hour', () => {
    const read = (header) => retryAfterSeconds(header, Date.UTC(2030, 0, 1));
    const waits = {
      7: 7,
      0: 1,
      ['9'.repeat(400)]: 3600,
      'Tue, 01 Jan 2030 00:01:00 GMT': 60,
      'Tuesday, 01-Jan-30 00:01:00 GMT': 60,
      'Tue Jan  1 00:01:00 2030': 60,
      'Mon, 01 Jan 2001 00:00:00 GMT': 1,
    };
    expect(Object.keys(waits).map(read)).toEqual(Object.values(waits));
    const garbage = ['', '-5', '5s', '1e3', '0x10', 'in 5', 'Tue, 99 Jan 2030 00:01:00 GMT'];
    expect(garbage.filter((header) => read(header) !== undefined)).toEqual([]);
  });
});

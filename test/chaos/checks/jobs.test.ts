import { expect, test } from 'vitest';
import { decode, encode } from '../load/verbatim.ts';
import { action, at, brokenBy, claim, completed, enqueue, ran, report, text, UNKNOWN } from './stories.ts';

const a = ran('a1', 100, 200);
const b = ran('b1', 100, 200);

test('an acknowledged job must exist', () => {
  expect(brokenBy([enqueue(0, ['a', 'b']), ...a, ...b])).toEqual([]);
  expect(brokenBy([enqueue(0, ['a', 'b']), ...a])).toEqual(['nothing lost']);
});

test('an enqueue of unknown outcome makes all of its jobs or none', () => {
  const call = enqueue(0, ['a', 'b'], UNKNOWN);
  expect(brokenBy([call])).toEqual([]);
  expect(brokenBy([call, ...a, ...b])).toEqual([]);
  expect(brokenBy([call, ...a])).toEqual(['nothing lost']);
});

test('a key makes one job, is new once, and comes from a call', () => {
  const repeat = enqueue(50, ['a'], { answer: { jobs: [{ id: 'a', duplicate: true }] } });
  expect(brokenBy([enqueue(0, ['a']), repeat, ...a])).toEqual([]);
  expect(brokenBy([enqueue(0, ['a']), enqueue(50, ['a']), ...a])).toEqual(['one job per key']);
  expect(brokenBy([enqueue(0, ['a']), ...a, ...ran('b1', 100, 200, { payload: text('a') })])).toEqual([
    'one job per key',
  ]);
  expect(brokenBy(a)).toEqual(['one job per key']);
});

test('a request that is repeated with its Idempotency-Key gets the first answer', () => {
  const first = enqueue(0, ['a'], { requestKey: 'r' });
  const repeat = (more) => enqueue(50, ['a'], { requestKey: 'r', ...more });
  const answer = { jobs: [{ id: 'a', duplicate: true }] };
  expect(brokenBy([first, repeat({}), ...a])).toEqual([]);
  expect(brokenBy([first, repeat({ answer }), ...a])).toEqual(['first answer']);
  expect(brokenBy([first, repeat({ requestKey: 's' }), ...a])).toEqual(['one job per key']);
});

test('a batch refuses its flawed job, and no other', () => {
  const flawed = { payload: '{"key":"b","plan":"invalid","end":0}' };
  const batch = (...results) =>
    enqueue(0, [{ id: 'b', ...flawed }, 'a'], { path: '/v1/jobs/batch', answer: { results } });
  const [refused, stored] = [{ ok: false, code: 'invalid_request' }, (id) => ({ ok: true, id })];
  expect(brokenBy([batch(refused, stored('a')), ...a])).toEqual([]);
  expect(brokenBy([batch(refused, refused)])).toContain('expected answers');
  expect(brokenBy([batch(stored('b'), stored('a')), ...a])).toEqual(['expected answers']);
  expect(brokenBy([batch(refused, stored('a')), ...a, ...ran('b1', 100, 200, flawed)])).toEqual([
    'one job per key',
  ]);
});

test('payloads and results come back as sent', () => {
  const spaced = (key) => text(key).replace(',', ', ');
  const calls = (fields) => [enqueue(0, ['a']), claim(100, 'a1', fields), report('complete', 200, 'a1')];
  expect(brokenBy([...calls({ payload: spaced('a') }), completed(201, 'a1')])).toEqual(['content unchanged']);
  expect(brokenBy([...calls(), completed(201, 'a1', { result: spaced('a1') })])).toEqual([
    'content unchanged',
  ]);
});

test('the history keeps a payload as its text', () => {
  const payload = '{"key":"a","data":[ 1.0,18446744073709551615,"\\ud83d"],"end":0}';
  expect(encode({ payload })).toBe(`{"payload":${payload}}`);
  expect(decode(`{"payload":${payload},"result":null}`)).toEqual({ payload, result: null });
});

test('a delayed job does not run early', () => {
  expect(brokenBy([enqueue(0, [{ id: 'a', delaySeconds: 0.1 }]), ...a])).toEqual([]);
  expect(brokenBy([enqueue(0, [{ id: 'a', delaySeconds: 0.15 }]), ...a])).toEqual(['delay']);
});

test('unless it was retried by hand before it ran', () => {
  const delayed = [enqueue(0, [{ id: 'a', delaySeconds: 9 }]), action('cancel', 20, 'a')];
  expect(brokenBy([...delayed, action('retry', 50, 'a'), ...a])).not.toContain('delay');
  expect(brokenBy([...delayed, action('retry', 150, 'a'), ...a])).toContain('delay');
});

test('a job finishes, and fails only when it is given up', () => {
  const ready = completed(0, 'a0', { state: 'ready', finishedAt: null, result: null });
  expect(brokenBy([enqueue(0, ['a']), ready])).toEqual(['everything finishes']);

  const errors = [{ attempt: 1, message: 'a1', at: at(201) }];
  const failed = [
    enqueue(0, ['a']),
    claim(100, 'a1'),
    completed(201, 'a1', { state: 'failed', result: null, errors }),
  ];
  expect(brokenBy([...failed, report('fail', 200, 'a1', { fields: { retryable: false } })])).toEqual([]);
  expect(brokenBy([...failed, report('fail', 200, 'a1')])).toEqual(['everything finishes']);
});

test('503 is an expected answer, and 500 is not', () => {
  expect(brokenBy([enqueue(0, ['a'], { status: 503, answer: { code: 'unavailable' } })])).toEqual([]);
  expect(brokenBy([enqueue(0, ['a'], { status: 500, answer: { code: 'internal' } })])).toEqual([
    'expected answers',
  ]);
});

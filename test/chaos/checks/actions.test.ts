import { expect, test } from 'vitest';
import { action, at, brokenBy, claim, completed, enqueue, ran, report, UNKNOWN } from './stories.ts';

const WRONG_STATE = { status: 409, answer: { code: 'invalid_state' } };
const made = enqueue(0, ['a']);
const cancel = (sent, more = {}) => action('cancel', sent, 'a', { answer: { state: 'cancelled' }, ...more });
const retry = (sent, more = {}) => action('retry', sent, 'a', more);
const cancelled = completed(51, 'a0', { state: 'cancelled', result: null });
const run = (from, token = 'a1', fields = {}) =>
  ran(token, from, from + 100, { startedAt: at(from), ...fields });
const errors = [{ attempt: 1, message: 'a1', at: at(201) }];
const givenUp = [made, claim(100, 'a1'), report('fail', 200, 'a1', { fields: { retryable: false } })];
const failed = completed(201, 'a1', { state: 'failed', result: null, errors, startedAt: at(100) });

test('a cancelled job does not start, unless it may have been retried', () => {
  expect(brokenBy([made, cancel(50), cancelled])).toEqual([]);
  expect(brokenBy([made, cancel(50), ...run(100)])).toEqual(['cancel']);
  expect(brokenBy([made, cancel(98), ...run(100)])).toEqual([]);
  expect(brokenBy([made, cancel(50, UNKNOWN), ...run(100)])).toEqual([]);
  expect(brokenBy([made, cancel(50), retry(70), ...run(100)])).toEqual([]);
  expect(brokenBy([made, retry(20, UNKNOWN), cancel(50), ...run(100)])).toEqual([]);
});

test("a running job's worker is told of the cancel, and may still complete it", () => {
  const beat = (cancelRequested) =>
    report('heartbeat', 150, 'a1', { answer: { leaseExpiresAt: at(1150), cancelRequested } });
  expect(brokenBy([made, ...run(100), cancel(120), beat(true)])).toEqual([]);
  expect(brokenBy([made, ...run(100), cancel(120), beat(false)])).toEqual(['cancel']);
});

test('a job that is failed after its cancel ends as cancelled', () => {
  expect(brokenBy([...givenUp, cancel(120), { ...failed, state: 'cancelled' }])).toEqual([]);
  expect(brokenBy([...givenUp, cancel(120), failed])).toEqual(['cancel']);
});

test('a cancel is refused only once the job may have finished', () => {
  expect(brokenBy([made, ...run(100), cancel(198, WRONG_STATE)])).toEqual([]);
  expect(brokenBy([made, ...run(100), cancel(150, WRONG_STATE)])).toEqual(['cancel']);
});

test('a retried job runs again, unless it may have been cancelled again', () => {
  expect(brokenBy([...givenUp, retry(300), ...run(400, 'a2', { errors })])).toEqual([]);
  expect(brokenBy([...givenUp, retry(300), failed])).toEqual(['retry']);
  expect(brokenBy([...givenUp, retry(300, UNKNOWN), failed])).toEqual([]);
  expect(brokenBy([made, cancel(20), retry(30), cancel(50), cancelled])).toEqual([]);
  expect(brokenBy([made, cancel(20), retry(30), cancelled])).toEqual(['cancel', 'retry']);
});

test('a job that was given up runs again only after a retry', () => {
  const again = [...givenUp, ...run(400, 'a2', { errors })];
  expect(brokenBy([...again, retry(300, UNKNOWN)])).toEqual([]);
  expect(brokenBy(again)).toEqual(['retry']);
});

test('the retry of a job that has ended is not refused', () => {
  expect(brokenBy([...givenUp, retry(150, WRONG_STATE), failed])).toEqual([]);
  expect(brokenBy([...givenUp, retry(300, WRONG_STATE), failed])).toEqual(['retry']);
  expect(brokenBy([made, cancel(50), retry(70, WRONG_STATE), cancelled])).toEqual(['retry']);
  expect(brokenBy([made, cancel(50), retry(60, UNKNOWN), retry(70, WRONG_STATE), ...run(100)])).toEqual([]);
});

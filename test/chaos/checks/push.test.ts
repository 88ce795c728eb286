import { expect, test } from 'vitest';
import { at, brokenBy, call, completed, enqueue, expired, text } from './stories.ts';

const broken = (...entries) => brokenBy(entries.flat(), { push: { concurrency: 1 } });

/** It is answered 100 ms later. `token` is the job's id and its attempt. */
function delivery(sent, token, { status = 200, ...fields } = {}) {
  const [id, attempt] = [token[0], Number(token[1])];
  const job = { id, attempt, payload: text(id), leaseExpiresAt: at(sent + 1000) };
  const body = { ...job, webhookId: `msg_${id}`, signed: true, ...fields };
  return call('push', sent, body, text(token), { status, answered: sent + 100 });
}

const one = enqueue(0, ['a']);

test('a job finishes as its receiver said', () => {
  const failed = completed(300, 'a1', { state: 'failed', result: null });
  expect(broken(one, delivery(100, 'a1'), completed(300, 'a1'))).toEqual([]);
  expect(broken(one, delivery(100, 'a1', { status: 410 }), failed)).toEqual([]);
  expect(broken(one, delivery(100, 'a1', { status: 500 }), failed)).toEqual(['finished as told']);
  expect(broken(one, delivery(100, 'a1'), completed(300, 'a1', { result: null }))).toEqual([
    'finished as told',
  ]);
});

test.each([200, 410, 429])('a %i may be lost, but is no failed attempt', (status) => {
  const twice = [one, delivery(100, 'a1', { status }), delivery(2000, 'a2')];
  const errors = [{ attempt: 1, message: `It answered ${text('a1')}`, at: at(300) }];
  expect(broken(twice, completed(2200, 'a2', expired(1100)))).toEqual([]);
  expect(broken(twice, completed(2200, 'a2', { errors }))).toEqual(['finished as told']);
});

test.each([
  [{ webhookId: 'other' }, 'signed deliveries'],
  [{ signed: false }, 'signed deliveries'],
  [{ payload: text('b') }, 'content unchanged'],
])('a second delivery with %j breaks a rule', (fields, rule) => {
  const deliveries = [delivery(100, 'a1'), delivery(2000, 'a2', fields)];
  expect(broken(one, deliveries, completed(2200, 'a2', expired(1100)))).toEqual([rule]);
});

test('deliveries overlap only once a lease has run out', () => {
  const other = [enqueue(0, ['a', 'b']), delivery(150, 'b1'), completed(300, 'b1'), completed(300, 'a1')];
  expect(broken(other, delivery(100, 'a1'))).toEqual(['push concurrency']);
  expect(broken(other, delivery(100, 'a1', { leaseExpiresAt: at(140) }))).toEqual([]);
});

import { expect, test } from 'vitest';
import { action, at, brokenBy, claim, completed, enqueue, ran, report, text, UNKNOWN } from './stories.ts';

const uniqueKey = 'k';

/** Sends the payload of this key, and is answered with the job of that id. */
const send = (sent, key, id, { fields = {}, ...more } = {}) =>
  enqueue(sent, [{ id: key, uniqueKey, onDuplicate: 'replace', ...fields }], {
    answer: { jobs: [{ id, duplicate: key !== id }] },
    ...more,
  });
const KEEP = { fields: { onDuplicate: 'keep' } };
const first = send(0, 'a', 'a');
const aWith = (key, fields = {}) => ran('a1', 100, 300, { uniqueKey, payload: text(key), ...fields });

test('a successor runs after the job whose key it took', () => {
  const history = [first, ...aWith('a'), send(150, 'b', 'b')];
  expect(brokenBy([...history, ...ran('b1', 310, 400, { uniqueKey })])).toEqual([]);
  expect(brokenBy([...history, ...ran('b1', 200, 400, { uniqueKey })])).toEqual(['unique key']);
});

test('cancelling a successor does not let the next job run early', () => {
  const cancelled = completed(161, 'b0', { uniqueKey, state: 'cancelled', result: null });
  const history = [first, ...aWith('a'), send(150, 'b', 'b'), cancelled, send(170, 'c', 'c')];
  const cancel = action('cancel', 160, 'b');
  expect(brokenBy([...history, cancel, ...ran('c1', 310, 400, { uniqueKey })])).toEqual([]);
  expect(brokenBy([...history, cancel, ...ran('c1', 200, 250, { uniqueKey })])).toEqual(['unique key']);
  expect(brokenBy([...history, ...ran('c1', 310, 400, { uniqueKey })])).toEqual(['cancel']);
});

test('an enqueue gives way only to an unfinished job', () => {
  expect(brokenBy([first, ...aWith('a'), send(302, 'b', 'a', KEEP)])).toEqual([]);
  expect(brokenBy([first, ...aWith('a'), send(400, 'b', 'a', KEEP)])).toEqual(['unique key']);
});

test('the newest payload runs, as far as it is certain which that is', () => {
  const history = [first, send(20, 'b', 'a')];
  expect(brokenBy([...history, ...aWith('b')])).toEqual([]);
  expect(brokenBy([...history, ...aWith('a')])).toEqual(['replace']);
  expect(brokenBy([...history, send(40, 'c', 'a'), ...aWith('b')])).toEqual(['replace']);
  for (const key of ['b', 'c']) {
    expect(brokenBy([...history, send(22, 'c', 'a'), ...aWith(key)])).toEqual([]);
    expect(brokenBy([...history, send(40, 'c', 'a', UNKNOWN), ...aWith(key)])).toEqual([]);
  }
});

test('`keep` leaves the payload alone', () => {
  expect(brokenBy([first, send(20, 'b', 'a', KEEP), ...aWith('a')])).toEqual([]);
  expect(brokenBy([first, send(20, 'b', 'a', KEEP), ...aWith('b')])).toEqual(['replace']);
});

test('a payload that replaces that of a running job never runs', () => {
  const [claimed, reported, record] = aWith('a');
  expect(
    brokenBy([first, claimed, send(150, 'b', 'a'), reported, { ...record, payload: text('b') }]),
  ).toEqual(['replace']);
});

test('a replacement brings its type and a full set of attempts', () => {
  const errors = [{ attempt: 1, message: 'a1', at: at(201) }];
  const replaced = (fields) => [
    first,
    claim(100, 'a1'),
    report('fail', 200, 'a1'),
    send(250, 'b', 'a', { fields: { type: 'delete', maxAttempts: 3 } }),
    ...ran('a2', 300, 400, {
      uniqueKey,
      errors,
      payload: text('b'),
      type: 'delete',
      maxAttempts: 4,
      ...fields,
    }),
  ];
  expect(brokenBy(replaced({}))).toEqual([]);
  expect(brokenBy(replaced({ type: 'upsert' }))).toEqual(['replace']);
  expect(brokenBy(replaced({ maxAttempts: 3 }))).toEqual(['replace']);
});

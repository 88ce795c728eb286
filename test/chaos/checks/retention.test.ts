import { expect, test } from 'vitest';
import {
  brokenBy,
  claim,
  completed,
  enqueue,
  missed,
  report,
  text,
  transaction,
  UNKNOWN,
} from './stories.ts';

const broken = (entries) =>
  brokenBy(entries, { settings: { retention: { completedSeconds: 1, failedSeconds: 2 } } });
const done = (token, at, more = {}) => [claim(at - 100, token), report('complete', at, token, more)];
const a = [enqueue(0, ['a']), ...done('a1', 200)];

test('a job is kept for the retention of its state', () => {
  expect(broken([...a, missed(1200, 'a')])).toEqual([]);
  expect(broken([...a, missed(1100, 'a')])).toEqual(['retention']);

  const failed = [
    enqueue(0, ['a']),
    claim(100, 'a1'),
    report('fail', 200, 'a1', { fields: { retryable: false } }),
  ];
  expect(broken([...failed, missed(2200, 'a')])).toEqual([]);
  expect(broken([...failed, missed(1200, 'a')])).toEqual(['retention']);
});

test('only a job that may have finished is collected', () => {
  expect(broken([...a, missed(100, 'unheard-of')])).toEqual([]);
  expect(broken([enqueue(0, ['a']), ...done('a1', 200, UNKNOWN), missed(1200, 'a')])).toEqual([]);
  expect(broken([enqueue(0, ['a']), claim(100, 'a1'), report('fail', 200, 'a1')])).toEqual(['retention']);
});

test.each([
  ['in the same call', [enqueue(0, ['a', { id: 'b', dependsOnRefs: ['a'] }])]],
  [
    'in a transaction',
    [enqueue(0, ['a']), transaction(50, 2000, [{ id: 'b', dependsOn: ['a'] }], { commits: true })],
  ],
])('a dependency is kept for a dependant %s', (_, enqueues) => {
  const history = [...enqueues, ...done('a1', 200), ...done('b1', 3000)];
  expect(broken([...history, missed(3000, 'a')])).toEqual([]);
  expect(broken([...history, missed(1500, 'a')])).toEqual(['retention']);
});

test('a dependant may be collected without having run, if its dependency can have cancelled it', () => {
  const history = (onDependencyFailure) => [
    enqueue(0, ['a', { id: 'b', dependsOnRefs: ['a'], onDependencyFailure }]),
    claim(100, 'a1'),
    report('fail', 200, 'a1', { fields: { retryable: false } }),
  ];
  expect(broken([...history('cancel'), missed(2200, 'b')])).toEqual([]);
  expect(broken([...history('cancel'), missed(2100, 'b')])).toEqual(['retention']);
  expect(broken([...history('run'), missed(2200, 'b')])).toEqual(['retention']);
});

test('a child is kept as long as its parent, which finishes with its last child', () => {
  const split = {
    fields: { children: [{ payload: text('b') }, { payload: text('c') }] },
    answer: { children: [{ id: 'b' }, { id: 'c' }] },
  };
  const history = [enqueue(0, ['a']), ...done('a1', 200, split), ...done('b1', 400), ...done('c1', 3000)];
  expect(broken([...history, missed(4000, 'a'), missed(4000, 'b')])).toEqual([]);
  expect(broken([...history, missed(3500, 'a')])).toEqual(['retention']);
  expect(broken([...history, missed(3500, 'b')])).toEqual(['retention']);
});

test('no finished job is left at the end', () => {
  expect(broken(a)).toEqual([]);
  expect(broken([...a, completed(201, 'a1')])).toEqual(['retention']);
});

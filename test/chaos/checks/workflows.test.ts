import { expect, test } from 'vitest';
import { at, brokenBy, claim, completed, enqueue, ran, report, text } from './stories.ts';

const chain = (fields = {}) => enqueue(0, ['a', { id: 'b', dependsOnRefs: ['a'], ...fields }]);

function failed(token, fields = {}) {
  const errors = [{ attempt: 1, message: token, at: at(301) }];
  return [
    claim(250, token),
    report('fail', 300, token, { fields: { retryable: false } }),
    completed(301, token, { state: 'failed', result: null, errors, ...fields }),
  ];
}

/** Job `a`, which is completed with the child `c`. */
const parent = (finished, state = 'completed') => [
  claim(100, 'a1'),
  report('complete', 200, 'a1', { fields: { children: [{ payload: text('c') }] } }),
  completed(finished, 'a1', { state, children: {} }),
];

test('a dependant waits for its dependency', () => {
  expect(brokenBy([chain(), ...ran('a1', 100, 300), ...ran('b1', 300, 400)])).toEqual([]);
  expect(brokenBy([chain(), ...ran('a1', 100, 300), ...ran('b1', 200, 400)])).toEqual(['dependencies']);
});

test('a failed dependency cancels its dependant, unless that is to run anyway', () => {
  const cancelled = completed(310, 'b0', { state: 'cancelled', result: null });
  const anyway = chain({ onDependencyFailure: 'run' });
  expect(brokenBy([chain(), ...failed('a1'), cancelled])).toEqual([]);
  expect(brokenBy([chain(), ...failed('a1'), ...ran('b1', 400, 500)])).toEqual(['dependencies']);
  expect(brokenBy([anyway, ...failed('a1'), ...ran('b1', 400, 500)])).toEqual([]);
  expect(brokenBy([anyway, ...failed('a1'), cancelled])).toEqual(['dependencies']);
});

test("a dependant waits for its dependency's children", () => {
  const child = ran('c1', 300, 500, { parentId: 'a' });
  expect(brokenBy([chain(), ...parent(510), ...child, ...ran('b1', 600, 700)])).toEqual([]);
  expect(brokenBy([chain(), ...parent(201), ...child, ...ran('b1', 400, 700)])).toEqual(['dependencies']);
});

test('a parent has the children that it was completed with, and shares their fate', () => {
  const child = failed('c1', { parentId: 'a' });
  expect(brokenBy([enqueue(0, ['a']), ...parent(310, 'failed'), ...child])).toEqual([]);
  expect(brokenBy([enqueue(0, ['a']), ...parent(310), ...child])).toEqual(['children']);
  expect(brokenBy([enqueue(0, ['a']), ...parent(310)])).toEqual(['children']);
});

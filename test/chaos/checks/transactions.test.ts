import { expect, test } from 'vitest';
import { brokenBy, enqueue, ran, transaction, UNKNOWN } from './stories.ts';

const open = (ending, spec = 'a') => transaction(0, 500, [spec], ending);
const a = ran('a1', 600, 700);

test('a committed job exists, and runs only after the commit', () => {
  expect(brokenBy([open({ commits: true }), ...a])).toEqual([]);
  expect(brokenBy([open({ commits: true })])).toEqual(['nothing lost']);
  expect(brokenBy([open({ commits: true }), ...ran('a1', 100, 200)])).toEqual(['transactions']);
});

test('a job that was rolled back never runs', () => {
  expect(brokenBy([open({ commits: false })])).toEqual([]);
  expect(brokenBy([open({ commits: false }), ...a])).toContain('transactions');
});

test('a lost connection leaves the outcome open only if the commit had been sent', () => {
  expect(brokenBy([open({ commits: true, ...UNKNOWN })])).toEqual([]);
  expect(brokenBy([open({ commits: true, ...UNKNOWN }), ...a])).toEqual([]);
  expect(brokenBy([open({ commits: false, ...UNKNOWN }), ...a])).toContain('transactions');
});

test("a caller that wants a transaction's idempotency key gets its job, or else the key", () => {
  const holder = (commits) => open({ commits }, { id: 'a', idempotencyKey: 'k' });
  const rival = (id) =>
    enqueue(100, [{ id: 'b', idempotencyKey: 'k' }], {
      answered: 510,
      answer: { jobs: [{ id, duplicate: id === 'a' }] },
    });
  const b = ran('b1', 600, 700);
  expect(brokenBy([holder(true), rival('a'), ...a])).toEqual([]);
  expect(brokenBy([holder(true), rival('b'), ...a, ...b])).toEqual(['one job per key']);
  expect(brokenBy([holder(false), rival('b'), ...b])).toEqual([]);
  expect(brokenBy([holder(false), rival('a')])).toEqual(['nothing lost']);
});

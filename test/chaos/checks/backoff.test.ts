import { expect, test } from 'vitest';
import { at, brokenBy, claim, enqueue, expired, ran, report, transaction, UNKNOWN } from './stories.ts';

const rule = { settings: { groupBackoff: { baseSeconds: 0.5 } } };
const inGroup = { group: 'g' };
const errors = [{ attempt: 1, message: 'a1', at: at(200) }];
/** The group waits from 200 to 700. */
const failure = [
  enqueue(0, ['a', 'b', 'c']),
  claim(100, 'a1', inGroup),
  report('fail', 200, 'a1'),
  ...ran('a2', 5000, 5100, { ...inGroup, errors }),
];
const b = (from, to = from + 100, group = 'g') => ran('b1', from, to, { group });
const c = (from, to = from + 100) => ran('c1', from, to, inGroup);

test('nothing of a group starts during its wait', () => {
  expect(brokenBy([...failure, ...b(700), ...c(900)], rule)).toEqual([]);
  expect(brokenBy([...failure, ...b(699), ...c(900)], rule)).toEqual(['backoff']);
  expect(brokenBy([...failure, ...b(300, 400, 'other'), ...c(900)], rule)).toEqual([]);
  // The failure may not have been committed yet.
  expect(brokenBy([...failure, ...b(203), ...c(900)], rule)).toEqual([]);
});

test('a claim that was under way at the failure is not bound by it, nor is its repeat', () => {
  const [claimed, ...rest] = b(300);
  const history = [...failure, ...rest, ...c(900)];
  expect(brokenBy([...history, { ...claimed, sent: 190 }], rule)).toEqual([]);
  const repeat = { ...claimed, body: { claimId: 'x' } };
  expect(brokenBy([...history, { ...repeat, ...UNKNOWN, sent: 190 }, repeat], rule)).toEqual([]);
  expect(brokenBy([...history, repeat], rule)).toEqual(['backoff']);
});

test('an expired lease starts a wait too', () => {
  const history = (from) => [
    enqueue(0, ['a', 'b']),
    claim(100, 'a1', inGroup),
    ...ran('a2', 1202, 1210, { ...inGroup, ...expired(1200) }),
    ...b(from),
  ];
  expect(brokenBy(history(1700), rule)).toEqual([]);
  expect(brokenBy(history(1300), rule)).toEqual(['backoff']);
});

test('a new version ends the wait, if it is committed', () => {
  const version = (ended, commits) =>
    transaction(50, ended, [{ id: 'd', groupVersion: '2', ...inGroup }], { commits });
  const history = [...failure, ...b(300), ...c(900)];
  const d = ran('d1', 2000, 2100, inGroup);
  expect(brokenBy([...history, version(250, true), ...d], rule)).toEqual([]);
  expect(brokenBy([...history, version(150, true), ...d], rule)).toEqual(['backoff']);
  expect(brokenBy([...history, version(500, true), ...d], rule)).toEqual(['backoff']);
  expect(brokenBy([...history, version(250, false)], rule)).toEqual(['backoff']);
});

test('after the wait one job runs at a time, until one has succeeded', () => {
  expect(brokenBy([...failure, ...b(700, 900), ...c(800)], rule)).toEqual(['one probe']);
  expect(brokenBy([...failure, ...b(700), ...c(5050, 5200)], rule)).toEqual([]);
  const mended = [enqueue(0, ['d']), ...ran('d1', 110, 300, inGroup)];
  expect(brokenBy([...failure, ...mended, ...b(700, 900), ...c(800)], rule)).toEqual([]);
});

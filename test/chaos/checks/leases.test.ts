import { expect, test } from 'vitest';
import { at, brokenBy, claim, completed, enqueue, expired, REFUSED, report, UNKNOWN } from './stories.ts';

const first = [enqueue(0, ['a']), claim(100, 'a1')];
const second = (from, errors) => [
  claim(from, 'a2'),
  report('complete', from + 100, 'a2'),
  completed(from + 101, 'a2', errors),
];
const afterExpiry = [...first, ...second(1300, expired(1200))];
const failure = { errors: [{ attempt: 1, message: 'a1', at: at(201) }] };

test('a second lease must wait for the end of the first', () => {
  expect(brokenBy(afterExpiry)).toEqual([]);
  expect(brokenBy([...first, ...second(500, expired(1200))])).toContain('one live lease');
});

test.each(['heartbeat', 'release', 'fail'])('a %s with a superseded token must be refused', (verb) => {
  expect(brokenBy([...afterExpiry, report(verb, 1350, 'a1', REFUSED)])).toEqual([]);
  expect(brokenBy([...afterExpiry, report(verb, 1350, 'a1', UNKNOWN)])).toEqual([]);
  expect(brokenBy([...afterExpiry, report(verb, 1350, 'a1')])).toContain('one live lease');
});

test('only a release, even one of unknown outcome, explains the same attempt twice', () => {
  const again = [...first, claim(1300, 'a1b'), report('complete', 1400, 'a1b'), completed(1401, 'a1b')];
  expect(brokenBy([...again, report('release', 200, 'a1', UNKNOWN)])).toEqual([]);
  expect(brokenBy(again)).toContain('one live lease');
});

test('a fail may be repeated while the next attempt runs, but counts once', () => {
  const calls = [...first, report('fail', 200, 'a1', UNKNOWN), report('fail', 350, 'a1')];
  const twice = { errors: [...failure.errors, ...failure.errors] };
  expect(brokenBy([...calls, ...second(300, failure)])).toEqual([]);
  expect(brokenBy([...calls, ...second(300, twice)])).toEqual(['attempts add up']);
});

test('an accepted fail leaves its error', () => {
  expect(brokenBy([...afterExpiry, report('fail', 200, 'a1')])).toEqual(['nothing lost']);
});

test('a job may run again after a complete of unknown outcome, but not after an accepted one', () => {
  expect(brokenBy([...afterExpiry, report('complete', 200, 'a1', UNKNOWN)])).toEqual([]);
  expect(brokenBy([...afterExpiry, report('complete', 200, 'a1')])).toEqual([
    'nothing lost',
    'complete is final',
  ]);
});

test('only an accepted heartbeat puts off the reclaim', () => {
  expect(brokenBy([...afterExpiry, report('heartbeat', 900, 'a1', UNKNOWN)])).toEqual([]);
  expect(brokenBy([...afterExpiry, report('heartbeat', 900, 'a1')])).toEqual(['leases honoured']);
});

test('a live token is not refused', () => {
  expect(brokenBy([...afterExpiry, report('heartbeat', 1150, 'a1', REFUSED)])).toEqual(['leases honoured']);
});

test('the repeat of a complete that took effect is not refused', () => {
  const lost = [...first, report('complete', 200, 'a1', UNKNOWN), completed(201, 'a1')];
  expect(brokenBy([...lost, report('complete', 300, 'a1')])).toEqual([]);
  expect(brokenBy([...lost, report('complete', 300, 'a1', REFUSED)])).toEqual(['leases honoured']);
});

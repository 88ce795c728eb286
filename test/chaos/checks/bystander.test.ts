import { expect, test } from 'vitest';
import { tallyOf } from './bystander.ts';
import { ledgerOf } from './ledger.ts';
import { at, brokenBy, claim, enqueue, expired, historyOf, ran, UNKNOWN } from './stories.ts';

const scene = (more) => ({
  bystander: { instance: 'own', instances: ['own', 'other'] },
  outages: [],
  stalls: [],
  ...more,
});
/** These stories are all too short to have enough that is judged. */
const late = (entries, more = {}) =>
  brokenBy(entries, scene(more)).filter((rule) => rule !== 'enough judged');
const out = (from, to, ...victims) => ({ outages: victims.map((victim) => ({ victim, from, to })) });
const stalled = (...spans) => ({ stalls: spans.map(([from, to]) => ({ from, to })) });

const took = (ms, more = {}) => [enqueue(0, [], { answered: ms, ...more })];
const UNAVAILABLE = { status: 503, answer: { code: 'unavailable' } };

test('a call is answered in time, and not with 503', () => {
  expect(late(took(2000))).toEqual([]);
  expect(late(took(2001))).toEqual(['prompt calls']);
  expect(late(took(10, UNAVAILABLE))).toEqual(['prompt calls']);
  expect(late(took(10, UNKNOWN))).toEqual(['prompt calls']);
});

test("a claim's own wait is not held against it", () => {
  const waited = (answered) => [
    { ...claim(0, 'a1'), body: { waitSeconds: 1 }, answer: { jobs: [] }, answered },
  ];
  expect(late(waited(3000))).toEqual([]);
  expect(late(waited(3001))).toEqual(['prompt calls']);
});

test.each([
  ['own', []],
  ['database', []],
  ['other', ['prompt calls']],
  ['worker-1', ['prompt calls']],
])('an outage of %s leaves %j', (victim, broken) => {
  expect(late(took(4000), out(1000, 3000, victim))).toEqual(broken);
  expect(late(took(10, UNAVAILABLE), out(5, 1000, victim))).toEqual(broken);
});

test('an outage explains only its own time', () => {
  expect(late(took(4000), out(0, 1000, 'own'))).toEqual(['prompt calls']);
  expect(late(took(4000), out(3000, 5000, 'own'))).toEqual(['prompt calls']);
  expect(late(took(10, UNAVAILABLE), out(20, 1000, 'own'))).toEqual(['prompt calls']);
});

test("the machine's stalls are taken off twice, and only long ones explain a failure", () => {
  expect(late(took(4000), stalled([-900, -100], [500, 1000], [3500, 9000]))).toEqual([]);
  expect(late(took(4000), stalled([-900, -100], [500, 1000], [3501, 9000]))).toEqual(['prompt calls']);
  expect(late(took(3000, UNAVAILABLE), stalled([500, 1500]))).toEqual([]);
  expect(late(took(1000, UNAVAILABLE), stalled([500, 900]))).toEqual(['prompt calls']);
});

/** The lease ends at 1100. */
const reclaimed = (ms) => [enqueue(0, ['a']), claim(100, 'a1'), ...ran('a2', ms + 10, ms + 20, expired(ms))];

test('a lease is reclaimed in time while any instance is up', () => {
  expect(late(reclaimed(4100))).toEqual([]);
  expect(late(reclaimed(4101))).toEqual(['prompt reclaims']);
  expect(late(reclaimed(6000), out(1000, 5000, 'own'))).toEqual(['prompt reclaims']);
  expect(late(reclaimed(6000), out(1000, 5000, 'own', 'other'))).toEqual([]);
});

test('a lease has its grace only after an outage or a stall', () => {
  expect(late(reclaimed(12_000))).toEqual(['prompt reclaims']);
  expect(late(reclaimed(12_000), out(500, 2000, 'database'))).toEqual([]);
  expect(late(reclaimed(12_000), stalled([1000, 1500]))).toEqual([]);
  expect(late(reclaimed(8000), stalled([1000, 1500]))).toEqual(['prompt reclaims']);
  expect(late(reclaimed(16_000), out(500, 2000, 'database'))).toEqual(['prompt reclaims']);
});

test('a due job starts in time', () => {
  const started = (ms) => [enqueue(0, [{ id: 'a', delaySeconds: 1 }]), ...ran('a1', ms, ms + 10)];
  expect(late(started(4000))).toEqual([]);
  expect(late(started(4001))).toEqual(['prompt due jobs']);
  expect(late(started(6000), out(1000, 5000, 'own'))).toEqual([]);
});

test('a dependant starts in time', () => {
  const started = (ms) => [
    enqueue(0, ['a', { id: 'b', dependsOnRefs: ['a'] }]),
    ...ran('a1', 500, 995),
    ...ran('b1', ms, ms + 10),
  ];
  expect(late(started(4000))).toEqual([]);
  expect(late(started(4001))).toEqual(['prompt dependants']);
});

test('each kind of wait must be judged in a fifth of the run', () => {
  // In each two seconds, a job that is due, expires and runs again, and then its dependant.
  const entries = Array.from({ length: 60 }, (_, n) => {
    const [a, b] = [0x100 + n, 0x200 + n].map((code) => String.fromCharCode(code));
    const from = n * 2000;
    const createdAt = at(from);
    return [
      enqueue(from, [
        { id: a, delaySeconds: 0.05 },
        { id: b, dependsOnRefs: [a] },
      ]),
      claim(from + 100, `${a}1`),
      ...ran(`${a}2`, from + 1300, from + 1400, { createdAt, ...expired(from + 1200) }),
      ...ran(`${b}1`, from + 1500, from + 1600, { createdAt }),
    ];
  }).flat();
  const until = (ms) => scene({ ...out(0, ms, 'database'), calmAt: 120_000 });

  expect(brokenBy(entries, until(95_900))).toEqual([]);
  expect(brokenBy(entries, until(97_900))).toEqual(['enough judged']);
  expect(tallyOf(ledgerOf(historyOf(entries, until(95_900))))).toEqual([
    { kind: 'calls', judged: 72, excused: 288, slowestMs: 5, share: 0.2 },
    { kind: 'reclaims', judged: 12, excused: 48, slowestMs: 100, share: 0.2 },
    { kind: 'due jobs', judged: 12, excused: 48, slowestMs: 50, share: 0.2 },
    { kind: 'dependants', judged: 12, excused: 48, slowestMs: 95, share: 0.2 },
  ]);
  expect(brokenBy(entries, scene({ calmAt: 700_000 }))).toEqual(['enough judged']);
  expect(brokenBy(took(10), scene({ calmAt: 10 }))).toEqual(['enough judged']);
});

import { afterEach, describe, expect, it, vi } from 'vitest';
import { firstTick, passTick, ticksFrom } from '../../src/policy/ticks.ts';

const cron = (expression, timezone = 'UTC') => ({ cron: expression, everySeconds: null, timezone });
const every = (everySeconds) => ({ cron: null, everySeconds, timezone: 'UTC' });
const minute = (time) => new Date(time).toISOString().slice(0, 16);

/** Steps as the tick task does: each tick is handled a moment after it is due. */
function ticks(timing, from, count) {
  const times = [firstTick(timing, Date.parse(from))];
  while (times.length < count) {
    times.push(passTick({ ...timing, catchUp: 'latest' }, times.at(-1), times.at(-1) + 250).next);
  }
  expect(ticksFrom(timing, times[0], count)).toEqual(times);
  return times;
}

describe.each([
  ['America/Los_Angeles', 480],
  ['Australia/Lord_Howe', -660],
])('on a host in %s', (host, januaryOffset) => {
  afterEach(() => vi.unstubAllEnvs());
  const moveHost = () => {
    vi.stubEnv('TZ', host);
    expect(new Date('2027-01-15').getTimezoneOffset()).toBe(januaryOffset);
  };

  // New York skips 02:00 to 03:00 on 14 March 2027 and has 01:00 to 02:00 twice on 7 November.
  // Berlin skips 02:00 to 03:00 on 28 March and has that hour twice on 31 October.
  it.each([
    ['30 1 * * *', 'America/New_York', ['03-13T06:30', '03-14T06:30', '03-15T05:30']],
    ['30 2 * * *', 'America/New_York', ['03-13T07:30', '03-14T07:00', '03-15T06:30']],
    ['30 1 * * *', 'America/New_York', ['11-06T05:30', '11-07T05:30', '11-08T06:30']],
    ['30 2 * * *', 'America/New_York', ['11-06T06:30', '11-07T07:30', '11-08T07:30']],
    ['30 2 * * *', 'Europe/Berlin', ['03-27T01:30', '03-28T01:00', '03-29T00:30']],
    ['30 2 * * *', 'Europe/Berlin', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
    ['30 2,14 * * *', 'America/New_York', ['03-14T07:00', '03-14T18:30', '03-15T06:30']],
    ['30 1,13 * * *', 'America/New_York', ['11-07T05:30', '11-07T18:30', '11-08T06:30']],
    ['30 2 * * *', 'UTC', ['03-13T02:30', '03-14T02:30', '03-15T02:30']],
  ])('"%s" in %s keeps its runs across a clock change: %j', (expression, zone, expected) => {
    moveHost();
    const found = ticks(cron(expression, zone), `2027-${expected[0].slice(0, 5)}T00:00Z`, 3);
    expect(found.map(minute)).toEqual(expected.map((time) => `2027-${time}`));
  });

  it.each(['2027-03-14T04:00Z', '2027-11-07T04:00Z'])('every 15 minutes has no gap after %s', (from) => {
    moveHost();
    const found = ticks(cron('*/15 * * * *', 'America/New_York'), from, 20);
    expect(found).toEqual(found.map((_, i) => Date.parse(from) + (i + 1) * 900_000));
  });

  it('does not run 01:30 again for an instance that starts in the repeated hour', () => {
    moveHost();
    const first = firstTick(cron('30 1 * * *', 'America/New_York'), Date.parse('2027-11-07T06:10Z'));
    expect(minute(first)).toBe('2027-11-08T06:30');
  });
});

describe('a new schedule', () => {
  const now = Date.parse('2027-01-01T00:00:00Z');

  it.each([
    [cron('@daily'), '2027-01-02T00:00:00Z'],
    [cron('*/5 * * * * *'), '2027-01-01T00:00:05Z'],
    [cron('0 0 29 2 *'), '2028-02-29T00:00:00Z'],
    [cron(' 0  9 L * * ', 'asia/kolkata'), '2027-01-31T03:30:00Z'],
    [every(1.5), '2027-01-01T00:00:01.500Z'],
  ])('%j first ticks at %s', (timing, expected) => {
    expect(firstTick(timing, now)).toBe(Date.parse(expected));
  });

  it.each([
    [cron('0 0 30 2 *'), /cron "0 0 30 2 \*" names a date that never comes/],
    [cron('0 0 0 1 1 * 2020'), /never comes/],
    [cron('61 * * * *'), /^cron .*minute: 61/],
    [cron('* * * *'), /^cron .*five/],
    [cron('2030-01-01T00:00:00'), /^cron .*looks like a time/],
    [cron('@daily', 'Mars/Olympus'), /^timezone "Mars\/Olympus"/],
    [cron('@daily', 'BST'), /^timezone "BST".*not an abbreviation/],
    [{ ...every(5), timezone: '+02:00' }, /^timezone/],
    [{ ...every(5), cron: '@daily' }, /not both/],
    [every(null), /one of them is required/],
  ])('%j is refused', (timing, detail) => {
    expect(() => firstTick(timing, now)).toThrow(detail);
  });
});

describe.each([
  ['cron', cron('* * * * *')],
  ['interval', every(60)],
])('a late %s tick', (_, timing) => {
  const due = Date.parse('2027-01-01T00:00:00Z');

  it.each([
    ['latest', 210, true, 240],
    ['none', 9, true, 60],
    ['none', 11, false, 60],
    ['none', 210, false, 240],
    ['none', 180.5, true, 240],
  ])('with catchUp %s, %d s late: runs is %s, next at %d s', (catchUp, late, run, next) => {
    expect(passTick({ ...timing, catchUp }, due, due + late * 1000)).toEqual({
      run,
      next: due + next * 1000,
    });
  });
});

it('ends after the last tick of its last year', () => {
  const due = Date.parse('2027-01-01T00:00:00Z');
  const once = { ...cron('0 0 0 1 1 * 2027'), catchUp: 'none' };
  expect(passTick(once, due, due + 100)).toEqual({ run: true, next: null });
  expect(ticksFrom(once, due, 5)).toEqual([due]);
});

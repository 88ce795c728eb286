import { expect, test } from 'vitest';
import { brokenBy, enqueue, ran } from './stories.ts';

const settings = { maxPassOverSeconds: 1 };
const asking = (inUse) => ({ capacity: 10, maxCost: 14, inUse });

/** One claim is given jobs of these costs. */
function given(inUse, costs) {
  const specs = costs.map((cost, n) => ({ id: 'abc'[n], cost }));
  const runs = specs.map(({ id }) => ran(`${id}1`, 100, 200));
  const claim = {
    ...runs[0][0],
    body: asking(inUse),
    answer: { jobs: runs.flatMap(([{ answer }]) => answer.jobs) },
  };
  return brokenBy([enqueue(0, specs), claim, ...runs.flatMap((run) => run.slice(1))], { settings });
}

test('a claim gets what fits, or one larger job if it is idle', () => {
  expect(given(4, [2, 4])).toEqual([]);
  expect(given(5, [2, 4])).toEqual(['cost']);
  expect(given(0, [14])).toEqual([]);
  expect(given(0, [15])).toEqual(['cost']);
  expect(given(1, [10])).toEqual(['cost']);
  expect(given(0, [12, 1])).toEqual(['cost']);
});

/** A cheap job starts each second, and the costly one after them. A second worker asks in the first seconds. */
function passedOver(seconds, askingSeconds = seconds, cheapSent = 20) {
  const ids = [...'abcdefghijklmnopqrst'.slice(0, seconds)];
  const run = (id, second) => {
    const [claim, ...rest] = ran(`${id}1`, second * 1000 + 100, second * 1000 + 200);
    const own = { ...claim, client: 'one', body: asking(0) };
    const others = second < askingSeconds ? [{ ...own, client: 'other', answer: { jobs: [] } }] : [];
    return [own, ...others, ...rest];
  };
  const enqueues = [enqueue(10, [{ id: 'z', cost: 10 }]), enqueue(cheapSent, ids)];
  return brokenBy([...enqueues, ...[...ids, 'z'].flatMap(run)], { settings });
}

test('a costly job is not passed over for long', () => {
  expect(passedOver(14)).toEqual([]);
  expect(passedOver(15)).toEqual(['costly job starts']);
});

test('its wait does not count while a worker is away, or while it is behind older jobs', () => {
  expect(passedOver(20, 5)).toEqual([]);
  expect(passedOver(20, 20, 0)).toEqual([]);
});

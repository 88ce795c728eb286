import { expect, test } from 'vitest';
import { CompleteBatchRequest } from '../../src/contract/index.ts';
import { bodyParser } from '../../src/http/input/body.ts';
import { Slices } from '../../src/http/input/slices.ts';
import { times } from '../support/scenes.ts';

const parse = bodyParser(CompleteBatchRequest, { payloadBytes: 1000 });
const itemOf = (n, child = {}) => ({
  id: `${n}`,
  children: times(n % 4, (m) => ({ payload: [n, m], dependsOn: ['1', '2'], ...child })),
  leaseToken: 't',
});
const items = JSON.stringify(times(12, (n) => itemOf(n)));

const outcomeOf = async (run) => {
  try {
    return await run();
  } catch (error) {
    return error.message;
  }
};

test.each([
  ['lists within lists', `{"jobs": ${items}}`],
  ['a list that is given twice', `{"jobs": ${items}, "jobs": ${JSON.stringify([itemOf(7), itemOf(3)])}}`],
  [
    'a fault in a late item',
    JSON.stringify({ jobs: [...times(9, (n) => itemOf(n)), itemOf(3, { cost: 'x' })] }),
  ],
  ['a missing end', `{"jobs": ${items.slice(0, -9)}`],
])('a body with %s is read in slices of any length as it is read whole', async (_, text) => {
  const whole = await outcomeOf(() => parse(text));
  for (const length of [1, 7, 50, 333]) {
    let pauses = 0;
    const sliced = () =>
      new Slices(length).parse(
        (slices) => parse(text, slices),
        async () => void pauses++,
      );
    expect(await outcomeOf(sliced)).toEqual(whole);
    expect(pauses).toBeGreaterThan(1);
  }
});

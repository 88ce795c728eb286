import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Allowance, Holding } from '../../src/policy/allowance.ts';

const LIMIT = 64 * 2 ** 20;
const MIB = 2 ** 20;

/** Takes one amount after another until it is refused, and gives the holdings. */
function takeAll(allowance, key, amount) {
  const holdings = [];
  for (
    let holding = new Holding(allowance, key);
    holding.fits(amount);
    holding = new Holding(allowance, key)
  ) {
    holding.set(amount);
    holdings.push(holding);
  }
  return holdings;
}

it('gives a lone key the limit, and no more', () => {
  expect(takeAll(new Allowance(LIMIT), 'a', MIB)).toHaveLength(64);
  expect(takeAll(new Allowance(LIMIT), 'a', 4096)).toHaveLength(LIMIT / 4096);
});

it('gives a second key half of the limit at once, and then evens them out', () => {
  const allowance = new Allowance(LIMIT);
  const held = { a: takeAll(allowance, 'a', MIB), b: takeAll(allowance, 'b', MIB) };
  expect(held.b).toHaveLength(32);
  for (let round = 0; round < 64; round++) {
    for (const key of ['a', 'b']) {
      held[key].pop().set(0);
      held[key].push(...takeAll(allowance, key, MIB));
    }
  }
  expect(Math.abs(held.a.length - held.b.length)).toBeLessThanOrEqual(1);
});

it('has room for a small request beside fifty greedy keys, even from one of them', () => {
  const allowance = new Allowance(LIMIT);
  for (let key = 0; key < 50; key++) takeAll(allowance, key, key === 0 ? MIB : 1024);
  expect(new Holding(allowance, 'modest').fits(16_384)).toBe(true);
  expect(new Holding(allowance, 0).fits(16_384)).toBe(true);
  expect(new Holding(allowance, 0).fits(MIB)).toBe(false);
});

it('lets a request that is alone pass the limit, without shutting out other keys', () => {
  const allowance = new Allowance(1000);
  expect(takeAll(allowance, 'a', 5000)).toHaveLength(1);
  expect(new Holding(allowance, 'b').fits(400)).toBe(true);
});

it('stays under twice the limit, gives only what fits, and ends empty', () => {
  const step = fc.tuple(fc.nat(29), fc.oneof(fc.nat(2000), fc.nat(256_000)));
  fc.assert(
    fc.property(fc.array(step, { minLength: 100, maxLength: 300 }), (steps) => {
      const allowance = new Allowance(256_000);
      const holdings = Array.from({ length: 30 }, (_, n) => new Holding(allowance, n % 7));
      for (const [n, wanted] of steps) {
        const most = holdings[n].mostUpTo(wanted);
        expect([holdings[n].fits(most), holdings[n].fits(wanted)]).toEqual([true, most === wanted]);
        holdings[n].set(most);
        expect(holdings.reduce((total, { amount }) => total + amount, 0)).toBeLessThan(512_000);
      }
      for (const holding of holdings) holding.set(0);
      expect([allowance.used, allowance.small.size, allowance.large.size]).toEqual([0, 0, 0]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

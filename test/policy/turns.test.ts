import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lanes } from '../../src/engine/dispatch/lanes.ts';
import { inTurnOrder, makePlan, passTurns } from '../../src/engine/dispatch/plan.ts';

const SEEDED = { seed: 20_261_225, numRuns: 300 };

/** Plans and serves one claim from lanes that never run dry. Gives the group of each job. */
function serve(lanes, weights, total) {
  const { steps } = makePlan(
    lanes.turns((group) => weights.get(group)),
    total,
  );
  const taken = steps.flatMap((step) => Array.from({ length: step.want }, (_, job) => ({ step, job })));
  const served = inTurnOrder(taken.slice(0, total));
  passTurns(lanes, served);
  return served.map(({ step }) => step.lane.group);
}

function lanesOf(groups) {
  const lanes = new Lanes();
  for (const group of groups) lanes.arrive(0, group, 1n);
  return lanes;
}

const weighted = fc
  .uniqueArray(fc.tuple(fc.string({ maxLength: 6 }), fc.integer({ min: 1, max: 6 })), {
    selector: ([group]) => group,
    minLength: 1,
    maxLength: 15,
  })
  .map((entries) => new Map(entries));
const claimSizes = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1, maxLength: 25 });
const lapLength = (weights) => [...weights.values()].reduce((sum, weight) => sum + weight, 0);

test('in any stretch as long as a lap, each group gets exactly its weight, whatever the sizes of the claims', () => {
  const property = fc.property(weighted, claimSizes, (weights, sizes) => {
    const lanes = lanesOf(weights.keys());
    const order = sizes.flatMap((size) => serve(lanes, weights, size));
    expect(order).toHaveLength(sizes.reduce((sum, size) => sum + size));
    const lap = lapLength(weights);
    for (let start = 0; start + lap <= order.length; start += 7) {
      const counts = new Map();
      for (const group of order.slice(start, start + lap)) counts.set(group, (counts.get(group) ?? 0) + 1);
      expect(counts).toEqual(weights);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('no eligible group waits longer than a lap, while others are blocked and come back', () => {
  const events = fc.array(fc.record({ toggle: fc.nat(), size: fc.integer({ min: 1, max: 5 }) }), {
    minLength: 80,
    maxLength: 120,
  });
  const property = fc.property(weighted, events, (weights, steps) => {
    const groups = [...weights.keys()];
    const lanes = lanesOf(groups);
    const waited = new Map(groups.map((group) => [group, 0]));
    for (const { toggle, size } of steps) {
      const group = groups[toggle % groups.length];
      if (lanes.unpark(group)) waited.set(group, 0);
      else if (toggle % 3 === 0) {
        const [{ lane }] = [...lanes.ringAt(0).lap(() => 1)].filter((share) => share.lane.group === group);
        lanes.park(lane, Number.POSITIVE_INFINITY);
        waited.delete(group);
      }
      for (const served of serve(lanes, weights, size)) {
        if (!waited.has(served)) throw new Error(`${served} was served while blocked`);
        for (const [other, jobs] of waited) waited.set(other, other === served ? 0 : jobs + 1);
      }
      expect(Math.max(0, ...waited.values())).toBeLessThan(lapLength(weights));
    }
  });
  fc.assert(property, SEEDED);
});

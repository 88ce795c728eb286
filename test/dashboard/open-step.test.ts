import { expect, test } from 'vitest';
import { splitAtOpenStep } from '../../src/dashboard/activity/measures.ts';

test('the step that is still being counted is kept out of the solid line, and joined to its end', () => {
  expect(splitAtOpenStep([500, 520, 510, 3])).toEqual([
    [500, 520, 510, null],
    [null, null, 510, 3],
  ]);
});

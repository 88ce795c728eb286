import { test } from 'vitest';
import { startStack } from '../support/index.ts';
import { newQueue, reachesState } from '../support/scenes.ts';

const { api, clock } = await startStack();

test("a dependant's delay counts from its enqueue, not from its dependency's finish", async () => {
  const queue = newQueue();
  const [, overdue, early] = await api.enqueueAll(queue, [
    { ref: 'first' },
    { dependsOnRefs: ['first'], delaySeconds: 600 },
    { dependsOnRefs: ['first'], delaySeconds: 1800 },
  ]);
  const [first] = await api.claim(queue, { leaseSeconds: 3600 });
  await clock.advance(1200);
  await api.complete(first);
  await reachesState(api, overdue, 'ready');
  await reachesState(api, early, 'scheduled');
  await clock.advance(600);
  await reachesState(api, early, 'ready');
});

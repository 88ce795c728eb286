import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 300_000;

/** Asks again and again, for what the examples observe from outside. */
export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${holds}`);
    await sleep(10);
  }
}

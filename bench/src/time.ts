import { setTimeout as sleep } from 'node:timers/promises';

export const secondsSince = (start: number): number => (performance.now() - start) / 1000;

/** Milliseconds since 1970, with their fractions: a time that another process or the database can compare. */
export const now = (): number => performance.timeOrigin + performance.now();

export async function sleepUntil(time: number): Promise<void> {
  for (let left = time - now(); left > 0; left = time - now()) await sleep(left);
}

export async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return secondsSince(start);
}

/** A function that is true for this many seconds from now. */
export function during(seconds: number): () => boolean {
  const start = performance.now();
  return () => secondsSince(start) < seconds;
}

/** Resolves with the moment at which the successful check began, so that checking costs no measured time. */
export async function until(
  what: string,
  check: () => Promise<boolean>,
  { seconds = 120, everyMs = 20 } = {},
): Promise<number> {
  for (const patient = during(seconds); patient(); await sleep(everyMs)) {
    const asked = performance.now();
    if (await check()) return asked;
  }
  throw new Error(`Waited ${seconds} s for ${what}.`);
}

export async function inParallel(count: number, loop: (index: number) => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: count }, (_, index) => loop(index)));
}

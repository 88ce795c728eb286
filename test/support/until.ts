import { setTimeout as pause } from 'node:timers/promises';

/** Resolves with the first truthy value of `condition`. One that throws, as an `expect` does, is tried again. */
export async function until(condition, { timeoutMs = 30_000 } = {}) {
  const deadline = performance.now() + timeoutMs;
  const timedOut = new Error(`Still not true after ${timeoutMs} ms: ${condition}`);
  for (let pauseMs = 2; performance.now() < deadline; pauseMs = Math.min(pauseMs * 2, 50)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      timedOut.cause = error;
    }
    await pause(pauseMs);
  }
  throw timedOut;
}

/** Runs maintenance until `condition` holds. One round may not do: a sweep retries an item only in a full lap. */
export function catchUpUntil(maintenance, condition) {
  return until(async () => {
    await maintenance.catchUp();
    return condition();
  });
}

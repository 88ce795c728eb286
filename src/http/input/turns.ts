import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';

/** A body of this size takes about half a millisecond. */
export const LARGE_BODY = 65_536;

/** After this much work on large bodies there is a rest of half as long, up to the longest. */
const WORK_MS = 10;
const LONGEST_REST_MS = 25;

/**
 * Spaces out the parsing of large bodies, which stops everything else. A small request needs several turns of the
 * event loop, for its trips to the database, and without the rests it would wait for a large body at each.
 */
export class ParsingTurns {
  /** By key, in the order in which the keys come up. */
  readonly #lines = new Map<string, (() => void)[]>();
  #running = false;

  /** Resolves when the caller may parse. */
  wait(keyId: string): Promise<void> {
    return new Promise((resolve) => {
      const line = this.#lines.get(keyId);
      if (line) line.push(resolve);
      else this.#lines.set(keyId, [resolve]);
      if (!this.#running) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#running = true;
    let rested = performance.now();
    // A key that is put back is visited again, after the others.
    for (const [keyId, line] of this.#lines) {
      line.shift()?.();
      // Twice, to take in what the request has put off until the end of its own turn.
      await nextTurn();
      await nextTurn();
      const worked = performance.now() - rested;
      if (worked > WORK_MS) {
        await pause(Math.min(worked / 2, LONGEST_REST_MS));
        rested = performance.now();
      }
      this.#lines.delete(keyId);
      if (line.length > 0) this.#lines.set(keyId, line);
    }
    this.#running = false;
  }
}

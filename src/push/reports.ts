import { setTimeout as pause } from 'node:timers/promises';
import { Problem } from '../contract/index.ts';
import { isContention, isOutageOrTimeout } from '../db/errors.ts';
import { PUSHER } from '../engine/access.ts';
import type { Engine } from '../engine/engine.ts';
import type { Verdict } from './answers/verdict.ts';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

/** Whether the same call may work later. Maintenance logs outages, so these are not logged again. */
export function willPass(error: unknown): boolean {
  return (
    isOutageOrTimeout(error) ||
    isContention(error) ||
    (error instanceof Problem && error.code === 'unavailable')
  );
}

export const pauseAfter = (failures: number): number =>
  Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);

/** Records the ends of attempts, however long an outage lasts. If one cannot be recorded, its lease runs out. */
export class Reports {
  readonly #engine: Engine;
  #hasGivenUp = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** It never fails. A lease that is lost by now needs nothing more. */
  async make(verdict: Verdict): Promise<void> {
    for (let failures = 0; !this.#hasGivenUp; await pause(pauseAfter(failures++))) {
      try {
        await this.#send(verdict);
        return;
      } catch (error) {
        if (willPass(error) || this.#hasGivenUp) continue;
        this.#engine.log.error(
          { err: error, job: verdict.item.id },
          'Could not record the end of a delivery',
        );
        return;
      }
    }
  }

  giveUp(): void {
    this.#hasGivenUp = true;
  }

  #send({ call, item }: Verdict): Promise<unknown> {
    if (call === 'complete') return this.#engine.complete(PUSHER, [item]);
    return call === 'fail' ? this.#engine.fail(PUSHER, [item]) : this.#engine.release(PUSHER, [item]);
  }
}

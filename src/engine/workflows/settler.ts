import type { Database } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Changes } from '../changes.ts';
import { Coalescer } from '../coalescer.ts';

const settle = sqlFunction('settle').as<{ worked: boolean; more: boolean; nextFrom: string }>();

/**
 * Carries finishes, cancels and retries to a job's relatives.
 *
 * A job that finishes changes no other job. If it did, two last children that finish together would each see the
 * other still running, and neither would finish the parent. Instead it leaves a row in `follow_ups`, in the same
 * commit. The settler works through those rows afterwards, when every finish is there to be seen. Only one runs
 * at a time, in short transactions. What it does may leave more rows, and so a cancel travels down a chain.
 */
export class Settler {
  readonly #passes: Coalescer<void, boolean>;
  #from = '0';

  constructor(db: Database, changes: Changes) {
    this.#passes = new Coalescer(async (callers) => {
      const from = this.#from;
      // After an error this may be another server, with other transaction ids.
      this.#from = '0';
      const { worked, more, nextFrom } = await settle(db, { from });
      this.#from = nextFrom;
      if (worked) changes.announce();
      return callers.map(() => more);
    });
  }

  /** One pass, begun after this call. True if it left work. */
  pass(): Promise<boolean> {
    return this.#passes.submit();
  }

  /** For after a write that left a follow-up. That write stands, so a failure is left to maintenance. */
  async nudge(): Promise<void> {
    await this.pass().catch(() => {});
  }

  /** Until no follow-up is left, as is needed before finished jobs are deleted by force. */
  async finish(): Promise<void> {
    while (await this.pass());
  }
}

import type { Database } from '../../db/database.ts';
import type { Changes } from '../changes.ts';
import { Coalescer } from '../coalescer.ts';

const SETTLE = { label: 'settle', text: 'select worked, more, next_from::text from leasehold.settle($1)' };

/** Carries finishes, cancels and retries to a job's relatives, in short transactions. */
export class Settler {
  readonly #passes: Coalescer<void, boolean>;
  #from = '0';

  constructor(db: Database, changes: Changes) {
    this.#passes = new Coalescer(async (callers) => {
      const from = this.#from;
      // After an error this may be another server, with other transaction ids.
      this.#from = '0';
      const [pass] = await db.query<{ worked: boolean; more: boolean; next_from: string }>(SETTLE, [from]);
      this.#from = pass?.next_from ?? '0';
      if (pass?.worked) changes.announce();
      return callers.map(() => pass?.more ?? false);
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

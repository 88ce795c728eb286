/**
 * Steers `leasehold.now()`, which goes on ticking from wherever it is put. `services` is the live set of
 * in-process instances: after a move they have done all the maintenance that became due.
 */
export function clockOf(db, services) {
  let offsetSeconds = 0;
  const query = (on, text, values = []) => on.query({ label: 'test_clock', text }, values);
  const each = (act) => Promise.all([...services].map(act));

  async function move(seconds, outage) {
    offsetSeconds += seconds;
    await db.transaction(async (transaction) => {
      await query(
        transaction,
        `create or replace function leasehold.now() returns timestamptz language sql volatile
          as $$ select clock_timestamp() + interval '${offsetSeconds.toFixed(6)} seconds' $$`,
      );
      if (outage) return;
      await query(transaction, 'update leasehold.service set seen_at = seen_at + make_interval(secs => $1)', [
        seconds,
      ]);
    });
  }

  const clock = {
    /** The database's time, as a Date. */
    now: async () => new Date((await query(db, 'select leasehold.now()'))[0].now),

    /** With `outage`, it looks as if no instance had been running meanwhile. */
    async advance(seconds, { outage = false } = {}) {
      // A pass that straddled the move would put the old time back into `seen_at`.
      await each((service) => service.maintenance.stop());
      try {
        await move(seconds, outage);
        for (const service of services) await service.maintenance.catchUp();
      } finally {
        await each((service) => service.steered || service.maintenance.start());
      }
      await each((service) => service.engine.changes.announce());
    },

    /** Goes to a moment, which may be in the past. */
    async set(time, options = {}) {
      await clock.advance((new Date(time).getTime() - (await clock.now()).getTime()) / 1000, options);
    },
  };
  return clock;
}

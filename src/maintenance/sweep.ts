/** A full sweep may take this share of the time. */
const SWEEP_SHARE = 0.01;

/**
 * Where a scan by time should start. Behind an old snapshot, dead index entries pile up before the last
 * pass, so a pass starts from there; but a row can commit late, or be locked when its turn comes, so the
 * whole index is swept as often as that is cheap, which is normally every time.
 */
export class Sweep {
  #upto = '-infinity';
  #nextFullAt = 0;
  #unfinished = false;

  /** Runs one batch of a scan, which tells how far it looked and whether it stopped early. */
  async pass(scan: (from: string) => Promise<{ upto: string; more: boolean }>): Promise<boolean> {
    const started = performance.now();
    const full = !this.#unfinished && started >= this.#nextFullAt;
    const { upto, more } = await scan(full ? '-infinity' : this.#upto);
    if (full) this.#nextFullAt = started + Math.min(60_000, (performance.now() - started) / SWEEP_SHARE);
    this.#upto = upto;
    this.#unfinished = more;
    return more;
  }
}

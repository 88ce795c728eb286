/** A timed run that ends when its jobs do. */
export interface Run {
  jobs: number;
  seconds: number;
}

/** Room for a run to be quicker than the quickest so far. */
const MARGIN = 1.15;
const FIRST_GUESS = 2000;

/** Learns the rate of one kind of run, so as to give each enough jobs to last. */
export class Pace {
  #quickest = 0;

  get isKnown(): boolean {
    return this.#quickest > 0;
  }

  /** Gives the first run that lasted `seconds`. A shorter one is repeated with more jobs. */
  async lasting<Done extends Run>(seconds: number, run: (jobs: number) => Promise<Done>): Promise<Done> {
    let jobs = (this.#quickest || FIRST_GUESS) * seconds * MARGIN;
    for (;;) {
      const done = await run(Math.ceil(jobs));
      if (done.seconds >= seconds) {
        this.#quickest = Math.max(this.#quickest, done.jobs / done.seconds);
        return done;
      }
      // A very short run says little about the rate, so the stock grows tenfold at most.
      jobs *= Math.min(10, (MARGIN * seconds) / done.seconds);
    }
  }
}

import type { Arrival } from './news.ts';

/** A lane, as a load goes by them. */
interface Bookmark {
  readonly group: string;
  readonly priority: number;
}

const LOWEST_PRIORITY = -32_768;
const BEFORE_ALL_LANES: Bookmark = { group: '', priority: LOWEST_PRIORITY };

/**
 * The turn goes round the lanes that have been read. With this many of them for each job that is handed out, it gets
 * less than once round before a million are in, so no group has a second turn while others are yet to be read.
 */
const LANES_PER_JOB = 8;

/**
 * How far a queue's lanes have been read. They come in pages, in the order of their groups, and a million take many
 * seconds. Claims need not wait for all of them, only for those that could have a higher priority. So after the first
 * page comes a quick search of the rest for such lanes, and from then on claims are served between the pages.
 */
export class LoadProgress {
  #readUpTo = BEFORE_ALL_LANES;
  /** Once the search has ended, no unread lane has a higher priority than this. */
  #ceiling: number | undefined;
  #searchedUpTo: Bookmark | undefined;
  #jobsAskedFor = 0;

  get hasBegun(): boolean {
    return this.#ceiling !== undefined;
  }

  /** Lanes below this priority must not be served yet. */
  get lowestServable(): number {
    return this.#ceiling === undefined || this.#searchedUpTo ? Number.POSITIVE_INFINITY : this.#ceiling;
  }

  /** What `load_lanes` is to read next. */
  get next(): Bookmark & { above: number | undefined } {
    if (this.#searchedUpTo) return { ...this.#searchedUpTo, above: this.#ceiling };
    return { ...this.#readUpTo, above: LOWEST_PRIORITY };
  }

  /** Gives whether all lanes have now been read. */
  note(lanes: readonly Arrival[], more: boolean): boolean {
    const last = more ? lanes.at(-1) : undefined;
    const end = last && { priority: last[0], group: last[1] };
    if (this.#searchedUpTo) {
      this.#searchedUpTo = end;
    } else {
      if (end === undefined) return true;
      this.#readUpTo = end;
      if (this.hasBegun) return false;
      this.#searchedUpTo = end;
    }
    // The median leaves half of this page to be served at once.
    if (end) this.#ceiling = Int16Array.from(lanes, ([priority]) => priority).sort()[lanes.length >> 1];
    return false;
  }

  /** Whether a statement may go ahead with this many lanes to choose from. If so, its jobs are counted. */
  admit(jobs: number, servableLanes: number): boolean {
    if (servableLanes < LANES_PER_JOB * (this.#jobsAskedFor + jobs)) return false;
    this.#jobsAskedFor += jobs;
    return true;
  }
}

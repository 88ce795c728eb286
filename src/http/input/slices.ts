/** About 20 ms of parsing. */
const SLICE_LENGTH = 1024 * 1024;
const END_OF_SLICE = Symbol('the end of a slice');

/** Where the reading of a list had come to. */
export interface ListProgress {
  readonly items: unknown[];
  readonly count: number;
  /** The scanner's place and its count of entries, before the next item. */
  readonly at: number;
  readonly entries: number;
}

/**
 * Lets a long body be parsed a slice at a time, so that other requests are served in between. The parser cannot
 * wait in the middle without slowing every small body. So it stops at the end of a slice and starts over, and
 * each list goes straight to the item that it had reached.
 */
export class Slices {
  /** By the place where each list begins. */
  readonly lists = new Map<number, ListProgress>();
  readonly #length: number;
  #end: number;

  constructor(length = SLICE_LENGTH) {
    this.#length = length;
    this.#end = length;
  }

  async parse<Body>(read: (slices: Slices) => Body, between: () => Promise<void>): Promise<Body> {
    for (;;) {
      try {
        return read(this);
      } catch (thrown) {
        if (thrown !== END_OF_SLICE) throw thrown;
      }
      await between();
    }
  }

  /** Ends the slice sooner, for work that takes as long as parsing this much. */
  charge(length: number): void {
    this.#end -= length;
  }

  /** Ends the slice if it is over. */
  note(listStart: number, progress: ListProgress): void {
    this.lists.set(listStart, progress);
    if (progress.at < this.#end) return;
    this.#end = progress.at + this.#length;
    throw END_OF_SLICE;
  }
}

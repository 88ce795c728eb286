import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { Coalescer } from '../coalescer.ts';

const readNews = sqlFunction('read_news').as<Read>();

/** News is kept at least this long. A reader that was away for half as long assumes that it missed some. */
export const NEWS_KEPT_MS = 60_000;

/** Jobs have become ready in a lane, the first of them at `floor`. */
export type Arrival = [priority: number, group: string, floor: string, jobs: number];

export type News =
  | [queue: string, kind: 'arrivals', lanes: Arrival[]]
  | [queue: string, kind: 'unblocked', groups: string[]]
  /** Of one group, or of the queue. */
  | [queue: string, kind: 'settings', groups: [string] | null];

interface Read {
  readonly snapshot: string;
  readonly now: number;
  readonly readAt: number;
  readonly serverStartedAt: number;
  readonly wentBack: boolean | null;
  readonly news: News[] | null;
}

export interface NewsListener {
  hear(news: readonly News[]): void;
  /** Some news may have been missed, so nothing that was learnt from it can be trusted. */
  forget(): void;
}

/**
 * Follows the `news` table, so that each row is heard exactly once.
 *
 * Rows do not become visible in the order in which they were written, because a transaction may commit long after
 * a later one. So "the rows after the last that I saw" would miss some. A read instead keeps its snapshot, which
 * says just which transactions it could not see, and the next read asks for the rows of those.
 */
export class NewsReader {
  readonly #db: Queryable;
  readonly #listener: NewsListener;
  readonly #reads: Coalescer<void, void>;
  #last: Read | undefined;
  #reading: Promise<void> | undefined;
  #begun = 0;
  #ended = 0;
  /** The database's time at the last read, in milliseconds. */
  now = 0;

  constructor(db: Queryable, listener: NewsListener) {
    this.#db = db;
    this.#listener = listener;
    this.#reads = new Coalescer(async () => {
      this.#reading = this.#read();
      await this.#reading;
      return [];
    });
  }

  /**
   * How many reads have begun. A claim notes this when it arrives: any read with a higher number began after
   * that, and so has seen every write that was acknowledged before the claim was sent.
   */
  get readsBegun(): number {
    return this.#begun;
  }

  /** Whether a read with a higher number than `reads` has been heard. */
  hasReadAfter(reads: number): boolean {
    return this.#ended > reads;
  }

  /** Resolves when a read with a higher number than `reads` has been heard. It begins one only if none has begun. */
  async readAfter(reads: number): Promise<void> {
    if (this.#ended > reads) return;
    // The latest read may have failed, and its error is not this caller's.
    if (this.#begun > reads) await this.#reading?.catch(() => {});
    if (this.#ended <= reads) await this.catchUp();
  }

  /** Resolves when everything committed before this call has been heard. */
  catchUp(): Promise<void> {
    return this.#reads.submit();
  }

  async #read(): Promise<void> {
    const number = ++this.#begun;
    const last = this.#last;
    // Left unset after an error: transaction ids mean something only on the same, uninterrupted server.
    this.#last = undefined;
    const read = await readNews(this.#db, { since: last?.snapshot });
    this.#last = read;
    this.#ended = Math.max(this.#ended, number);
    this.now = read.now;

    const continuous =
      last?.serverStartedAt === read.serverStartedAt &&
      !read.wentBack &&
      read.readAt - last.readAt < NEWS_KEPT_MS / 2;
    if (!continuous) this.#listener.forget();
    else if (read.news) this.#listener.hear(read.news);
  }
}

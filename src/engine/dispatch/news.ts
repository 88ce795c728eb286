import { DatabaseError, type Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { Coalescer } from '../coalescer.ts';

const readNews = sqlFunction('read_news').as<NewsRead>();

/** Jobs have become ready in a lane, the first of them at `floor`. */
export type Arrival = [priority: number, group: string, floor: string, jobs: number];

export type News =
  | [queue: string, kind: 'arrivals', lanes: Arrival[]]
  | [queue: string, kind: 'unblocked', groups: string[]]
  /** Of one group, or of the queue. */
  | [queue: string, kind: 'settings', groups: [string] | null];

/** The type `leasehold.bookmark`. */
export interface Bookmark {
  readonly snapshot: string;
  readonly serverStartedAt: string;
  readonly goodUntil: number;
}

/** The type `leasehold.news_read`. */
export interface NewsRead {
  readonly bookmark: Bookmark;
  readonly now: number;
  readonly missed: boolean;
  readonly news: News[] | null;
}

export interface NewsListener {
  hear(news: readonly News[]): void;
  /** Some news may have been missed, so nothing that was learnt from it can be trusted. */
  forget(): void;
}

/**
 * Follows the `news` table, so that each row is heard. Only reads that overlap hear one twice, which does no harm.
 *
 * Rows do not become visible in the order in which they were written, because a transaction may commit long after
 * a later one. So "the rows after the last that I saw" would miss some. A read instead keeps its snapshot, which
 * says just which transactions it could not see, and the next read asks for the rows of those.
 */
export class NewsReader {
  readonly #db: Queryable;
  readonly #listener: NewsListener;
  readonly #reads: Coalescer<void, void>;
  #onSettings: ((queue: string | undefined) => void) | undefined;
  #bookmark: Bookmark | undefined;
  /** Reads up to this number have bookmarks that are older, or not to be trusted. */
  #superseded = 0;
  /** The latest read that was a statement of its own. Others may take long, so nobody waits for them. */
  #plainRead: { number: number; done: Promise<void> } | undefined;
  #begun = 0;
  #ended = 0;
  /** The database's time at the last read, in milliseconds. */
  now = 0;

  constructor(db: Queryable, listener: NewsListener) {
    this.#db = db;
    this.#listener = listener;
    this.#reads = new Coalescer(async () => {
      this.#plainRead = { number: this.#begun + 1, done: this.#read() };
      await this.#plainRead.done;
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

  /** Sets the one listener for changes to any queue's own settings. It gets undefined if news may have been missed. */
  onSettings(listener: (queue: string | undefined) => void): void {
    this.#onSettings = listener;
  }

  /** Whether a read with a higher number than `reads` has been heard. */
  hasReadAfter(reads: number): boolean {
    return this.#ended > reads;
  }

  /** Resolves when a read with a higher number than `reads` has been heard. It begins one only if none has begun. */
  async readAfter(reads: number): Promise<void> {
    if (this.#ended > reads) return;
    // The latest read may have failed, and its error is not this caller's.
    if (this.#plainRead && this.#plainRead.number > reads) await this.#plainRead.done.catch(() => {});
    if (this.#ended <= reads) await this.catchUp();
  }

  /** Resolves when everything committed before this call has been heard. */
  catchUp(): Promise<void> {
    return this.#reads.submit();
  }

  /**
   * For a statement that reads the news and then goes on to `queue`. Its findings are later than what it read, so
   * that queue's news is given back, to be applied before them, and does not go to the listener.
   */
  async readAsPartOf<Result extends { readonly read: NewsRead }>(
    queue: string | undefined,
    statement: (since: Bookmark | undefined) => Promise<Result>,
  ): Promise<[Result, News[]]> {
    const number = ++this.#begun;
    let result: Result;
    try {
      result = await statement(this.#bookmark);
    } catch (error) {
      // Transaction ids mean something only on the same, uninterrupted server.
      if (!(error instanceof DatabaseError) || error.unavailable) this.#startOver(undefined);
      throw error;
    }
    const { bookmark, now, missed, news } = result.read;
    this.#ended = Math.max(this.#ended, number);
    if (missed) this.#startOver(bookmark);
    else if (number > this.#superseded) [this.#bookmark, this.#superseded] = [bookmark, number];
    if (this.#bookmark === bookmark) this.now = now;

    if (missed) this.#onSettings?.(undefined);
    for (const [of, kind, items] of news ?? [])
      if (kind === 'settings' && items === null) this.#onSettings?.(of);

    if (missed) this.#listener.forget();
    else if (news) this.#listener.hear(news.filter(([of]) => of !== queue));
    return [result, news?.filter(([of]) => of === queue) ?? []];
  }

  async #read(): Promise<void> {
    await this.readAsPartOf(undefined, async (since) => ({ read: await readNews(this.#db, { since }) }));
  }

  #startOver(bookmark: Bookmark | undefined): void {
    this.#bookmark = bookmark;
    this.#superseded = this.#begun;
  }
}

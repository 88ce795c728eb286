import type { Queryable } from '../../db/database.ts';
import { Coalescer } from '../coalescer.ts';

const READ = { label: 'read_news', text: 'select leasehold.read_news($1) as read' };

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
  readonly server: number;
  readonly wentBack: boolean | null;
  readonly news: News[] | null;
}

export interface NewsListener {
  hear(news: readonly News[]): void;
  /** Some news may have been missed, so nothing that was learnt from it can be trusted. */
  forget(): void;
}

/** Follows the `news` table by snapshot, so that each row is heard once, whenever its transaction commits. */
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

  /** Stands for this moment, in `reach`. */
  mark(): number {
    return this.#begun;
  }

  /** Resolves when everything that was committed before the mark was taken has been heard. */
  async reach(mark: number): Promise<void> {
    if (this.#ended > mark) return;
    // The latest read may have failed, and its error is not this caller's.
    if (this.#begun > mark) await this.#reading?.catch(() => {});
    if (this.#ended <= mark) await this.catchUp();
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
    const [row] = await this.#db.query<{ read: Read }>(READ, [last?.snapshot ?? null]);
    const read = (row as { read: Read }).read;
    this.#last = read;
    this.#ended = Math.max(this.#ended, number);
    this.now = read.now;

    const continuous =
      last?.server === read.server && !read.wentBack && read.readAt - last.readAt < NEWS_KEPT_MS / 2;
    if (!continuous) this.#listener.forget();
    else if (read.news) this.#listener.hear(read.news);
  }
}

import { LIMITS } from '../contract/limits.ts';

/** The memory that is set aside for one answer, in bytes. It is asked for before the answer is read. */
export interface Room {
  /** Grows towards `most`, as far as it can without waiting, and gives its size. */
  take(most: number): number;
  /** Gives up what it has, and waits for at least `least`. Gives its size, or throws a 503 if the wait is long. */
  waitFor(least: number, most?: number): Promise<number>;
  /** Sets its size to what the answer really holds. */
  keep(bytes: number): void;
}

export const UNLIMITED_ROOM: Room = {
  take: (most) => most,
  waitFor: async (least, most = least) => Math.max(least, most),
  keep: () => {},
};

/** An answer up to this long needs no room: it fits the socket's buffer, so it leaves the process at once. */
export const SMALL_ANSWER = 16_384;
/** Enough for most jobs and schedules, so that they take one statement. */
export const USUAL_ANSWER = 131_072;

/** What a read found. A page is `cut` if more would have been on it. If not even one item fitted, it `needs` more. */
export type Reading<Answer> =
  { readonly answer: Answer; readonly cut?: boolean } | { readonly needs: number };

interface Sizes {
  /** What to try first. */
  readonly usual: number;
  /** For a page: the most that it can use. */
  readonly most?: number;
}

/** Reads an answer whose size only the database knows, and never more of it than there is room for. */
export async function readWithin<Answer>(
  room: Room,
  { usual, most = 0 }: Sizes,
  read: (mostBytes: number) => Promise<Reading<Answer>>,
): Promise<Answer> {
  let bytes = Math.max(SMALL_ANSWER, room.take(usual));
  for (let first = true; ; first = false) {
    const reading = await read(bytes);
    if ('needs' in reading) bytes = await room.waitFor(reading.needs, most);
    else if (first && reading.cut && room.take(most) > bytes) bytes = room.take(most);
    else return reading.answer;
  }
}

/** For a page of `limit` items that mostly stay under `itemBytes`. */
export function pageSizes(limit: number, itemBytes: number): Sizes {
  const most = LIMITS.answerBytes;
  return { usual: Math.min(USUAL_ANSWER + limit * itemBytes, most), most };
}

const LARGEST_ID = 2n ** 63n - 1n;

/** Whether the text could name a job. Anything else is an unknown id, and must not reach a bigint column. */
export function isJobId(text: string): boolean {
  return /^[1-9]\d{0,18}$/.test(text) && (text.length < 19 || BigInt(text) <= LARGEST_ID);
}

/** Numeric order, without parsing. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);
}

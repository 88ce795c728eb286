import { LIMITS } from '../../contract/index.ts';

/** A wait of nothing would have the job delivered again and again, without ever spending an attempt. */
const LEAST_SECONDS = 1;

/** The forms of a date in HTTP. `Date.parse` alone would find one in nearly any text. */
const DATES = [
  /^[a-z]{3,9}, \d\d?[ -][a-z]{3}[ -]\d{2,4} \d\d:\d\d:\d\d (GMT|UTC|[+-]\d{4})$/i,
  /^[a-z]{3} [a-z]{3} +\d\d? \d\d:\d\d:\d\d \d{4}$/i,
];

/** The wait that a `Retry-After` asks for, within bounds. Undefined if it is neither seconds nor a date. */
export function retryAfterSeconds(header: string, now: number): number | undefined {
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : (timeOf(header) - now) / 1000;
  if (Number.isNaN(seconds)) return undefined;
  return Math.min(Math.max(seconds, LEAST_SECONDS), LIMITS.retryAfterSeconds);
}

function timeOf(header: string): number {
  if (!DATES.some((form) => form.test(header))) return Number.NaN;
  return Date.parse(header.includes(',') ? header : `${header} GMT`);
}

import { type RateLimit, stringifyJson } from '../../../client/index.ts';

export const SECONDS_IN = { d: 86_400, h: 3600, m: 60, s: 1 } as const;

/** In its two largest units, such as `3m 20s`. */
export function duration(seconds: number | null): string | null {
  if (seconds === null) return null;
  if (seconds < 60) return `${Number(seconds.toFixed(seconds < 1 ? 3 : 1))}s`;
  let left = Math.floor(seconds);
  const parts = Object.entries(SECONDS_IN).map(([unit, size]) => {
    const count = Math.floor(left / size);
    left %= size;
    return count === 0 ? '' : count + unit;
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + 2)
    .join(' ')
    .trim();
}

/** To the second, and still valid as an argument. */
export function moment(time: string | null | undefined): string | null {
  return time ? time.replace(/\.\d+/, '') : null;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function rate(limit: RateLimit | null): string | null {
  return limit && `${limit.jobs}/${duration(limit.perSeconds)}`;
}

/** Counts by state, without the zeros. */
export function tally(counts: Record<string, number> | null): string {
  const some = Object.entries(counts ?? {}).filter(([, count]) => count > 0);
  return some.map(([state, count]) => `${count.toLocaleString('en-US')} ${state}`).join(', ');
}

/** On one line. White space around a line break cannot be inside a JSON string. */
export function compactJson(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  return stringifyJson(value).replace(/[\t\r\n][\t\r\n ]*/g, ' ');
}

export function shortened(text: string | null | undefined, most = 60): string | null {
  const chars = [...(text ?? '')];
  return chars.length > most ? `${chars.slice(0, most - 1).join('')}…` : (text ?? null);
}

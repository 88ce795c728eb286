const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** The two largest units: "250ms", "4.2s", "3m 20s", "2d 4h". */
export function formatDuration(seconds: number): string {
  if (seconds <= 0) return '0s';
  if (seconds < 0.9995) return `${Number((seconds * 1000).toPrecision(3))}ms`;
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  let rest = Math.round(seconds);
  const parts = UNITS.map(([unit, size]) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count > 0 ? `${count}${unit}` : '';
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + 2)
    .join(' ')
    .trim();
}

/** The largest unit alone: "3m ago", "in 2h". */
export function formatRelative(time: string, now: number): string {
  const seconds = Math.round((Date.parse(time) - now) / 1000);
  if (seconds === 0) return 'now';
  const [distance] = formatDuration(Math.abs(seconds)).split(' ');
  return seconds < 0 ? `${distance} ago` : `in ${distance}`;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });
const clock = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

export const formatTime = (time: string): string => dateAndTime.format(new Date(time));

export const formatClock = (epochSeconds: number): string => clock.format(epochSeconds * 1000);

export const secondsBetween = (from: string, to: string): number =>
  (Date.parse(to) - Date.parse(from)) / 1000;

export const isAhead = (time: string | null): boolean => time !== null && Date.parse(time) > Date.now();

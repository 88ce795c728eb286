import { JsonText } from '../../client/index.ts';
import { durationText, parseDuration, parseNumber } from './duration.ts';
import { parseLines, parsePairs, showLines, showPairs } from './lines.ts';

/** How one kind of value is written in an input. `read` gets trimmed text, and throws what is wrong with it. */
interface Conversion {
  show(value: never): string;
  read(text: string): unknown;
}

/** A time as a `datetime-local` input holds it: in the browser's zone, and with no more digits than it needs. */
export function localTime(time: string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return local.replace(/(:00)?\.000Z$|Z$/, '');
}

export function parseLocalTime(text: string): string {
  const time = new Date(text).toISOString();
  if (localTime(time).slice(0, 16) === text.slice(0, 16)) return time;
  throw new Error('The clocks skip this time in your time zone. Choose another.');
}

/** The service checks the rest, but a path with dots alone would never reach it. */
function parseName(text: string): string {
  if (/^\.+$/.test(text)) throw new Error('Start the name with a letter or a digit.');
  return text;
}

function parseList(text: string): string[] {
  const items = text.match(/[^\s,]+/g);
  if (items) return items;
  throw new Error('This names nothing. Give names with commas between, or leave it empty.');
}

function parseJson(text: string): JsonText {
  try {
    return new JsonText(text);
  } catch (error) {
    throw new Error(`This is not JSON: ${(error as Error).message}`);
  }
}

export const KINDS = {
  number: { show: String, read: parseNumber },
  text: { show: String, read: String },
  /** Text that gets a whole row. */
  url: { show: String, read: String },
  /** Of a queue, a limit or a schedule. */
  name: { show: String, read: parseName },
  /** In seconds. */
  duration: { show: durationText, read: parseDuration },
  time: { show: (time: string) => localTime(time.replace(/\.\d+/, '')), read: parseLocalTime },
  /** A ticked checkbox reads "on". */
  flag: { show: (value: boolean) => (value ? 'on' : ''), read: () => true },
  /** Names, which hold no commas or spaces. */
  list: { show: (items: string[]) => items.join(', '), read: parseList },
  /** Any strings, one on each line. */
  lines: { show: showLines, read: parseLines },
  pairs: { show: showPairs, read: parsePairs },
  /** Never parsed, so that every digit and the order of keys stay. */
  json: { show: String, read: parseJson },
} satisfies Record<string, Conversion>;

export type Kind = keyof typeof KINDS;

import { Argument, InvalidArgumentError } from 'commander';
import { JsonText, type RateLimit } from '../../client/index.ts';
import { jobIdOfMessage } from '../../contract/message-id.ts';
import { SECONDS_IN } from './terminal/words.ts';

// Readers of arguments. They check the form, and leave ranges to the service.

export function whole(text: string): number {
  if (/^[+-]?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

export function upTo(most: number): (text: string) => number {
  return (text) => {
    if (whole(text) >= 1 && whole(text) <= most) return whole(text);
    throw new InvalidArgumentError(`Give a number from 1 to ${most}.`);
  };
}

export const positive = upTo(Number.MAX_SAFE_INTEGER);

const DURATION = /^(\d{1,12}(\.\d+)?|(\d{1,12}(\.\d+)?(ms|[dhms]) ?)+)$/;

export function seconds(text: string): number {
  if (!DURATION.test(text))
    throw new InvalidArgumentError('Give a duration such as 90, 500ms, 15m, 1h30m or 7d.');
  const sizes: Record<string, number> = { ...SECONDS_IN, ms: 0.001 };
  const parts = [...text.matchAll(/([\d.]+)(ms|[dhms])?/g)];
  return parts.reduce((sum, [, count, unit = 's']) => sum + Number(count) * (sizes[unit] as number), 0);
}

/** A time as given, or a duration counted from now: backwards for -1, forwards for 1. */
export function timeOrDuration(direction: -1 | 1): (text: string) => string {
  return (text) => (DURATION.test(text) ? fromNow(direction * seconds(text)) : text);
}

/** The time at the end of a duration. */
export function timeIn(text: string): string {
  return fromNow(seconds(text));
}

function fromNow(offsetSeconds: number): string {
  const time = new Date(Date.now() + offsetSeconds * 1000);
  if (Number.isNaN(time.getTime())) throw new InvalidArgumentError('That is too far from now.');
  return time.toISOString();
}

export function rateLimit(text: string): RateLimit {
  const [, jobs, window] = /^(\d+)\/(.+)$/.exec(text) ?? [];
  if (!jobs || !window) throw new InvalidArgumentError('Give jobs per duration, such as 10/s or 500/15m.');
  return { jobs: whole(jobs), perSeconds: seconds(/^\d/.test(window) ? window : `1${window}`) };
}

/** Kept as text, so that no number is rounded. */
export function json(text: string): JsonText {
  try {
    return new JsonText(text);
  } catch {
    throw new InvalidArgumentError(
      `Give JSON, quoted for the shell: '{"to": "ada"}', or '"text"' for a string.`,
    );
  }
}

/** A job's id, or the id that it has as an SQS message. */
export const jobId = (text: string): string => jobIdOfMessage(text) ?? text;

export const jobArgument = (): Argument =>
  new Argument('<id>', "the job's id, or its SQS message id").argParser(jobId);

/** For a flag that takes several values, by commas or by repeating it. */
export function several(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

/** For a flag that one might repeat to name more, which would silently leave out all but the last. */
export function single(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It can be given only once.');
  return text;
}

/** For a flag that is repeated, and whose values may hold commas. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For a flag that is repeated, with one `name=value` each time. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Give name=value.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

/** The names of settings as the API has them, from those of their flags. */
export function settingNames(text: string, earlier: string[] = []): string[] {
  return several(text, earlier).map((name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()));
}

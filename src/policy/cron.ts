import { Cron } from 'croner';
import { Problem } from '../contract/problem.ts';

/** The first tick after a time, or null when there is none. Times are milliseconds since the epoch. */
export type NextTick = (after: number) => number | null;

/** Reads a cron expression in a zone. It looks at neither the host's clock nor the host's zone. */
export function cronTicks(expression: string, timezone: string): NextTick {
  checkTimezone(timezone);
  const cron = parse(expression, timezone);
  return (after) => cron.nextRun(new Date(after))?.getTime() ?? null;
}

export function checkTimezone(timezone: string): void {
  if (knownZones.has(timezone)) return;
  // Intl also takes abbreviations, and guesses: BST is Dhaka to it, and EST never changes its clocks.
  if (!/^(UTC|GMT)$|\//i.test(timezone) || !intlKnows(timezone)) {
    throw new Problem(
      'invalid_request',
      `timezone ${JSON.stringify(timezone)} is not the name of a time zone. Use UTC or an IANA name such as Europe/London or America/New_York, not an abbreviation or an offset.`,
    );
  }
  if (knownZones.size < 1000) knownZones.add(timezone);
}

/** Making a formatter costs more than finding a tick. */
const knownZones = new Set<string>();

function intlKnows(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

function parse(expression: string, timezone: string): Cron {
  // croner would take anything with a colon for a date, to run once.
  if (expression.includes(':')) throw unreadable(expression, 'it looks like a time');
  try {
    // As in Vixie cron, `30 1,13 * * *` runs twice on the days when the clocks change, like any other day.
    return new Cron(expression, { timezone, fixedTimeRule: 'no-wildcard' });
  } catch (error) {
    throw unreadable(expression, (error as Error).message.replace(/^Cron\w*: |\.$/g, ''));
  }
}

function unreadable(expression: string, reason: string): Problem {
  return new Problem(
    'invalid_request',
    `cron ${JSON.stringify(expression)} is not a cron expression: ${reason}. The fields are minute, hour, day of month, month and day of week, as in "30 2 * * MON-FRI".`,
  );
}

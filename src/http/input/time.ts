import { BadField } from './bad-field.ts';

const TIME =
  /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d):(\d\d)(?:\.(\d{1,9}))?(?:([Zz])|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?$/;

/** An RFC 3339 time in UTC, to the microsecond: PostgreSQL refuses some offsets that the RFC allows. */
export function parseTime(text: string): string {
  const match = TIME.exec(text);
  if (!match) throw new BadField('must be an RFC 3339 time, such as 2030-01-31T09:30:00Z.');
  const [, date, hourAndMinute, second, fraction, zulu, sign, offsetHours, offsetMinutes = '0'] = match;
  if (!zulu && !sign) throw new BadField('has no offset from UTC. End it with Z, or with one like +02:00.');

  // Date rolls 30 February over into March, so the minute must survive the round trip.
  const minute = `${date}T${hourAndMinute}`;
  const local = new Date(`${minute}:00Z`);
  if (Number.isNaN(local.getTime()) || !local.toISOString().startsWith(minute) || Number(second) > 60) {
    throw new BadField(`is not a possible date and time: there is no ${minute}:${second}.`);
  }

  const offset = zulu ? 0 : (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  const utc = new Date(local.getTime() + Number(second) * 1000 - offset * 60_000);
  if (utc.getUTCFullYear() < 1 || utc.getUTCFullYear() > 9999) {
    throw new BadField('must be in the years 0001 to 9999.');
  }
  return `${utc.toISOString().slice(0, 19)}${fraction ? `.${fraction.slice(0, 6)}` : ''}Z`;
}

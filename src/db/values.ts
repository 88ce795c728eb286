import pg from 'pg';

const TIMESTAMPTZ = 1184;
const TEXT_ARRAY = 1009;
const TIMESTAMPTZ_ARRAY = 1185;
const NUMERIC_ARRAY = 1231;
const XID8_ARRAY = 271;

type Parser = (text: string) => unknown;

const libraryParser = pg.types.getTypeParser as (oid: number) => Parser;
const parseTexts = libraryParser(TEXT_ARRAY) as (text: string) => (string | null)[];

const OWN_PARSERS = new Map<number, Parser>([
  [TIMESTAMPTZ, toRfc3339],
  [TIMESTAMPTZ_ARRAY, (text) => parseTexts(text).map((time) => time && toRfc3339(time))],
  [NUMERIC_ARRAY, parseTexts],
  [XID8_ARRAY, parseTexts],
]);

/** How both drivers read a column of this type. */
export function parserFor(oid: number): Parser {
  return OWN_PARSERS.get(oid) ?? libraryParser(oid);
}

const ISO_STYLE = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(\.\d+)?([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?$/;

/** From PostgreSQL's text in any zone. The fraction is kept as text, because a Date drops microseconds. */
export function toRfc3339(text: string): string {
  if (text.endsWith('+00')) return `${text.slice(0, -3).replace(' ', 'T')}Z`;
  const parts = ISO_STYLE.exec(text);
  if (!parts) return text;
  const [, date, time, fraction = '', sign, hours, minutes = 0, seconds = 0] = parts;
  const offset = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * (sign === '-' ? -1 : 1);
  const utc = new Date(Date.parse(`${date}T${time}Z`) - offset * 1000);
  return `${utc.toISOString().slice(0, -5)}${fraction}Z`;
}

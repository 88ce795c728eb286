import pg from 'pg';

const TIMESTAMPTZ = 1184;
const ARRAYS = {
  int4: 1007,
  text: 1009,
  int8: 1016,
  float8: 1022,
  timestamptz: 1185,
  numeric: 1231,
  xid8: 271,
};

type Parser = (text: string) => unknown;

const libraryParser = pg.types.getTypeParser as (oid: number) => Parser;

/** One dimension from index 1, with nothing escaped. */
const PLAIN_ARRAY = /^\{[^{\\]*$/;
const ITEMS = /"[^"]*"|[^,{}]+/g;

/** A claim's jobs come as arrays, which the library reads a character at a time. It is left the unusual ones. */
function arrayOf(oid: number, parseItem: Parser = (item) => item): [number, Parser] {
  const parseAny = libraryParser(ARRAYS.text);
  const parseNested = (item: unknown): unknown =>
    Array.isArray(item) ? item.map(parseNested) : item === null ? null : parseItem(item as string);
  const parsePlain = (item: string): unknown =>
    item === 'NULL' ? null : parseItem(item.startsWith('"') ? item.slice(1, -1) : item);
  return [oid, (text) => (PLAIN_ARRAY.test(text) ? parseAll(text, parsePlain) : parseNested(parseAny(text)))];
}

/** Jobs that are claimed together are much alike, so an item is often the same as the one before. */
function parseAll(text: string, parse: Parser): unknown[] {
  const items =
    text === '{}' || text.includes('"') ? (text.match(ITEMS) ?? []) : text.slice(1, -1).split(',');
  let value: unknown;
  return items.map((item, index) => {
    if (index === 0 || item !== items[index - 1]) value = parse(item);
    return value;
  });
}

const OWN_PARSERS = new Map<number, Parser>([
  [TIMESTAMPTZ, toRfc3339],
  arrayOf(ARRAYS.timestamptz, toRfc3339),
  arrayOf(ARRAYS.int4, Number),
  arrayOf(ARRAYS.float8, Number),
  ...[ARRAYS.text, ARRAYS.int8, ARRAYS.numeric, ARRAYS.xid8].map((oid) => arrayOf(oid)),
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

/**
 * What a line would lose or misread is written as a JSON string, so that editing one line leaves the others as they
 * were. Quotes around any other text are part of it.
 */
const AWKWARD = /^\s|\s$|[\r\n]/;
const AWKWARD_NAME = /^$|^\s|\s$|[\r\n="]/;

const PAIR = /^("(?:[^"\\]|\\.)*"|[^=]+?)\s*=\s*(.*)$/s;

function stringIn(text: string): string | undefined {
  try {
    return text.startsWith('"') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

const needsQuotes = (text: string, awkward: RegExp): boolean =>
  awkward.test(text) || unquoted(text, awkward) !== text;

const quoted = (text: string, awkward = AWKWARD): string =>
  needsQuotes(text, awkward) ? JSON.stringify(text) : text;

function unquoted(text: string, awkward = AWKWARD): string {
  const inner = stringIn(text);
  return inner !== undefined && needsQuotes(inner, awkward) ? inner : text;
}

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export const showLines = (items: string[]): string => items.map((item) => quoted(item)).join('\n');

export const parseLines = (text: string): string[] => linesOf(text).map((line) => unquoted(line));

export const showPairs = (pairs: Record<string, string>): string =>
  Object.entries(pairs)
    .map(([name, value]) => `${quoted(name, AWKWARD_NAME)}=${quoted(value)}`)
    .join('\n');

export function parsePairs(text: string): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const line of linesOf(text)) {
    const [, written, value = ''] = PAIR.exec(line) ?? [];
    if (!written) throw new Error(`Write each line as name=value. "${line}" is not.`);
    const name = unquoted(written, AWKWARD_NAME);
    if (pairs.has(name)) throw new Error(`"${name}" is given twice.`);
    pairs.set(name, unquoted(value));
  }
  return Object.fromEntries(pairs);
}

/** Controls, line and paragraph separators, half emoji, and the marks that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Cs}\p{Bidi_Control}]/gu;
const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that a terminal shows and does not act on. */
export function safeText(text: string): string {
  return text.replace(UNSAFE, (char) => SHORT[char] ?? escaped(char));
}

/** The same JSON value. A raw tab, CR or LF can only be white space; any other such character is in a string. */
export function safeJson(json: string): string {
  return json.replace(UNSAFE, (char) => (char === '\r' ? '' : char in SHORT ? char : escaped(char)));
}

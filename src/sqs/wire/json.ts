import { SqsError } from '../errors.ts';
import { type Fields, isFields, LONGEST_NAME, MOST_VALUES, nameTooLong, tooManyValues } from './input.ts';

const [QUOTE, BACKSLASH, COLON, COMMA, BRACKET, BRACE] = Buffer.from('"\\:,[{');

/** The body of a request in the JSON protocol. */
export function readJson(text: string): Fields {
  if (text.length > MOST_VALUES) checkBulk(text);
  let body: unknown;
  try {
    body = text === '' ? {} : JSON.parse(text);
  } catch (error) {
    // The rest of the parser's message quotes the body.
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new SqsError('SerializationException', `The body is not valid JSON${place}.`);
  }
  if (isFields(body)) return body;
  throw new SqsError('SerializationException', 'The body must be a JSON object.');
}

/** Refuses what would take long to parse. */
function checkBulk(text: string): void {
  let values = 0;
  let lastString = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      lastString = endOfString(text, at) - at;
      at += lastString;
    } else if (code === COLON && lastString > LONGEST_NAME) throw nameTooLong();
    else if ((code === COMMA || code === BRACKET || code === BRACE) && ++values > MOST_VALUES)
      throw tooManyValues();
  }
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}

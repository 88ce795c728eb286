import { SqsError } from '../errors.ts';
import { type Fields, isFields, MOST_VALUES, tooManyValues } from './input.ts';

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** The body of a request in the JSON protocol. */
export function readJson(text: string): Fields {
  if (text.length > MOST_VALUES && hasTooManyValues(text)) throw tooManyValues();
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

function hasTooManyValues(text: string): boolean {
  let values = 0;
  let inString = false;
  for (let at = 0; at < text.length && values <= MOST_VALUES; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && (code === COMMA || code === BRACKET || code === BRACE)) values++;
  }
  return values > MOST_VALUES;
}

import { SqsError } from '../errors.ts';
import { MOST_VALUES, shortened, tooManyValues } from './input.ts';

export type Form = readonly (readonly [name: string, value: string])[];

/** A query string or a form's body. `URLSearchParams` would put other characters in place of broken ones, unnoticed. */
export function readForm(text: string): Form {
  if (text === '') return [];
  const pairs = text.split('&', MOST_VALUES + 1);
  if (pairs.length > MOST_VALUES) throw tooManyValues();
  return pairs.filter(Boolean).map((pair) => {
    const mark = pair.indexOf('=');
    const name = mark < 0 ? pair : pair.slice(0, mark);
    try {
      return [decode(name), mark < 0 ? '' : decode(pair.slice(mark + 1))];
    } catch {
      throw new SqsError(
        'MalformedQueryString',
        `The parameter ${shortened(name)} is not valid: escape special characters as UTF-8 with %.`,
      );
    }
  });
}

export const valueIn = (form: Form, wanted: string): string | undefined =>
  form.find(([name]) => name === wanted)?.[1];

function decode(text: string): string {
  if (!text.includes('+')) return decodeURIComponent(text);
  // As bytes, since `replaceAll` takes over a second for a large body of spaces.
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0x2b) bytes[at] = 0x20;
  return decodeURIComponent(bytes.toString());
}

import { hash } from 'node:crypto';
import { rawText } from '../../contract/raw-json.ts';

/** SQS carries only what XML can. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** The first character that a message may not hold, as SQS names it. */
export function forbiddenCharacter(text: string): string | undefined {
  const found = NOT_XML.exec(text);
  return found ? `#x${found[0].charCodeAt(0).toString(16).toUpperCase()}` : undefined;
}

export const isCarriable = (text: string): boolean => text !== '' && !NOT_XML.test(text);

export const md5 = (data: string | Buffer): string => hash('md5', data);

/** A string is the body. Any other payload, and a string that SQS could not have carried, is received as its JSON. */
export function bodyOf(payload: unknown): string {
  const json = rawText(payload) ?? 'null';
  const text: string = json[0] === '"' ? JSON.parse(json) : '';
  if (isCarriable(text)) return text;
  // The only characters that JSON allows and XML does not.
  return json.replace(/[\ufffe\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
}

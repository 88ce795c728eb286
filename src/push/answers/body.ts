// An answer's bytes as text, and as a job's result. Nothing that a receiver sends can make these throw.
import { isUtf8 } from 'node:buffer';
import { brotliDecompressSync, inflateSync, unzipSync } from 'node:zlib';
import { LIMITS } from '../../contract/index.ts';
import { type Answer, headerOf } from './answer.ts';

const UNPACKERS = new Map([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

/** Spares most texts the cost of a failed parse. */
const MAY_BE_JSON = /^[ \t\r\n]*[[{"\-\dtfn]/;

/** Undefined if it is compressed, although that was not asked for, and does not unpack to at most `mostBytes`. */
export function textOf(answer: Answer, mostBytes: number): string | undefined {
  const encoding = headerOf(answer, 'content-encoding').toLowerCase();
  const unpack = UNPACKERS.get(encoding);
  // Some servers name a charset in this header.
  if (!unpack) return encoding === 'zstd' ? undefined : decode(answer.body, answer);
  try {
    return decode(unpack(answer.body, { maxOutputLength: mostBytes }), answer);
  } catch {
    return undefined;
  }
}

/** What is valid UTF-8 is read as that, since servers often name a charset that they did not use. */
function decode(bytes: Buffer, answer: Answer): string {
  const named = /charset="?([\w.:-]+)/i.exec(headerOf(answer, 'content-type'))?.[1] ?? 'utf-8';
  const mark = bytes.length < 2 ? 0 : bytes.readUInt16BE();
  const charset = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : named;
  if (/^utf-?16/i.test(charset) || !isUtf8(bytes)) {
    try {
      return new TextDecoder(charset).decode(bytes);
    } catch {
      // It is no charset that Node knows.
    }
  }
  const text = bytes.toString();
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

/** The text itself if it is JSON that the API would take, and else the text as a JSON string. */
export function asJson(text: string): string {
  return isJson(text) ? text.trim() : JSON.stringify(text);
}

function isJson(text: string): boolean {
  if (!MAY_BE_JSON.test(text) || isTooDeep(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function isTooDeep(text: string): boolean {
  if (text.length <= 2 * LIMITS.nesting) return false;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > LIMITS.nesting) return true;
  }
  return false;
}

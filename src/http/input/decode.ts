import { isUtf8 } from 'node:buffer';
import { Problem } from '../../contract/index.ts';

const invalid = (detail: string): Problem => new Problem('invalid_request', detail);

/** The text of a body: UTF-8, or whatever its byte-order mark says. The `Content-Type` is not consulted. */
export function decodeBody(bytes: Buffer): string {
  const [first, second, third, fourth] = [bytes[0], bytes[1], bytes[2], bytes[3]];
  if (first === 0xff && second === 0xfe && !(third === 0 && fourth === 0)) return decodeUtf16(bytes, 'LE');
  if (first === 0xfe && second === 0xff) return decodeUtf16(bytes, 'BE');
  if (first === 0x1f && second === 0x8b) throw invalid('The body is compressed. Send it uncompressed.');
  if (first === 0 || second === 0 || (first === 0xff && second === 0xfe)) {
    throw invalid('The body looks like UTF-32, or UTF-16 without a byte-order mark. Send it as UTF-8.');
  }
  if (!isUtf8(bytes)) {
    throw invalid(`The body is not valid UTF-8, at byte ${firstInvalidByte(bytes)}. Encode it as UTF-8.`);
  }
  return bytes.toString('utf8', first === 0xef && second === 0xbb && third === 0xbf ? 3 : 0);
}

function decodeUtf16(bytes: Buffer, order: 'LE' | 'BE'): string {
  try {
    return new TextDecoder(`UTF-16${order}`, { fatal: true }).decode(bytes);
  } catch {
    throw invalid(`The body is not valid UTF-16${order}, as its byte-order mark says. Encode it as UTF-8.`);
  }
}

/** Counted from 1. Repairing the text changes it first where it was broken. */
function firstInvalidByte(bytes: Buffer): number {
  const repaired = Buffer.from(bytes.toString());
  let at = 0;
  while (at < bytes.length && bytes[at] === repaired[at]) at++;
  return at + 1;
}

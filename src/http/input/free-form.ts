import { type ErrorReport, LIMITS, RawJson } from '../../contract/index.ts';
import { BadField, within } from './bad-field.ts';
import { assertStorable } from './scalars.ts';
import { CLOSE_OBJECT, OPEN_OBJECT, QUOTE, type Scanner, wrongType } from './scanner.ts';

/** A character takes at most three bytes per unit, so most values need no counting. */
const exceeds = (text: string, bytes: number): boolean =>
  text.length * 3 > bytes && Buffer.byteLength(text) > bytes;

const tooLarge = (bytes: number): BadField =>
  new BadField(
    `is over its limit of ${bytes} bytes. Store large data elsewhere, and send a reference.`,
    'too_large',
  );

export function readAnyJson(scanner: Scanner, maxBytes: number): RawJson {
  const text = scanner.span();
  if (exceeds(text, maxBytes)) throw tooLarge(maxBytes);
  return new RawJson(text);
}

export function readMetadata(scanner: Scanner): Record<string, string> {
  if (scanner.peek() !== OPEN_OBJECT) throw wrongType(scanner, 'an object of strings');
  // Without a prototype, `__proto__` is a key like any other.
  const metadata: Record<string, string> = Object.create(null);
  let length = 0;
  for (let more = scanner.enter(CLOSE_OBJECT); more; more = scanner.next(CLOSE_OBJECT)) {
    const key = scanner.key();
    try {
      if (scanner.peek() !== QUOTE) throw wrongType(scanner, 'a string');
      const value = scanner.string();
      assertStorable(key);
      assertStorable(value);
      metadata[key] = value;
      length += key.length + value.length;
    } catch (error) {
      throw within(key, error);
    }
    if (length > LIMITS.metadataBytes) break;
  }
  if (length > LIMITS.metadataBytes || exceeds(JSON.stringify(metadata), LIMITS.metadataBytes)) {
    throw tooLarge(LIMITS.metadataBytes);
  }
  return metadata;
}

/** Makes the best of whatever was sent: to refuse it would lose the failure along with its text. */
export function readErrorReport(scanner: Scanner): ErrorReport {
  const asText = (): string => (scanner.peek() === QUOTE ? scanner.string() : scanner.span());
  if (scanner.peek() !== OPEN_OBJECT) return { message: asText() };

  const report: Partial<ErrorReport> = {};
  const others: string[] = [];
  for (let more = scanner.enter(CLOSE_OBJECT); more; more = scanner.next(CLOSE_OBJECT)) {
    const key = scanner.key();
    if (scanner.word('null')) continue;
    if (key === 'message' || key === 'code' || key === 'stack') report[key] = asText();
    else others.push(`${key}: ${asText()}`);
  }
  return { ...report, message: report.message ?? others.join(', ') };
}

import { distance } from 'fastest-levenshtein';
import { BadField } from './bad-field.ts';

/** What other queues call our fields. */
const SYNONYMS = new Map([
  ['data', 'payload'],
  ['args', 'payload'],
  ['body', 'payload'],
  ['attempts', 'maxAttempts'],
  ['retries', 'maxAttempts'],
  ['maxretries', 'maxAttempts'],
  ['token', 'leaseToken'],
  ['output', 'result'],
]);

const simplify = (name: string): string => name.slice(0, 60).toLowerCase().replace(/[-_ ]/g, '');

/** The known name that was most likely meant, if any is close. */
export function nearest(given: string, known: readonly string[]): string | undefined {
  const simple = simplify(given);
  const synonym = SYNONYMS.get(simple);
  if (synonym && known.includes(synonym)) return synonym;

  const [closest] = known
    .map((name) => ({ name, edits: distance(simple, simplify(name)) }))
    .sort((a, b) => a.edits - b.edits);
  if (closest && closest.edits <= Math.ceil(simple.length / 3)) return closest.name;

  // A unit left out or mistaken: `delay` or `delayMs` for `delaySeconds`.
  const stem = simple.replace(/(ms|millis|secs?)$/, '');
  return stem.length < 3 ? undefined : known.find((name) => simplify(name).startsWith(stem));
}

/** `listed` are the names that it shows if none is close. */
export function unknownName(
  kind: 'field' | 'parameter',
  given: string,
  known: readonly string[],
  listed = known,
): BadField {
  const meant = nearest(given, known);
  let cure = known.length === 0 ? 'This call takes none.' : `The known ones are ${listed.join(', ')}.`;
  if (meant) cure = `Did you mean ${meant}?`;
  else if (known.includes('payload')) cure = `A job's own data goes inside payload. ${cure}`;
  return new BadField(`is not a known ${kind}. ${cure}`).within(given);
}

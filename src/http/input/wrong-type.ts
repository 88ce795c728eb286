import { BadField } from './bad-field.ts';
import type { Scanner } from './scanner.ts';

const KINDS: Readonly<Record<string, string>> = {
  '"': 'a string',
  '{': 'an object',
  '[': 'a list',
  t: 'a boolean',
  f: 'a boolean',
  n: 'null',
};

/** Reads the value first, so that broken JSON is reported as that and not as a value of the wrong type. */
export function wrongType(scanner: Scanner, wanted: string): BadField {
  const found = KINDS[scanner.span().charAt(0)] ?? 'a number';
  return new BadField(`must be ${wanted}, not ${found}.`);
}

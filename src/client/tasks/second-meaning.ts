const INSTANT = /^(\d{4}-\d\d-\d\d)[Tt ](?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d+)?(?:[Zz]|[+-]\d\d:\d\d)$/;

export interface Meaning {
  value: unknown;
  kind: 'date' | 'bigint' | 'number' | 'undefined';
}

/** What else a value that was read from JSON may stand for. */
export function secondMeaning(json: unknown): Meaning | undefined {
  // Other languages write null for an optional field that has no value.
  if (json === null) return { value: undefined, kind: 'undefined' };
  if (typeof json === 'bigint') return { value: Number(json), kind: 'number' };
  if (Number.isSafeInteger(json)) return { value: BigInt(json as number), kind: 'bigint' };
  const day = typeof json === 'string' && INSTANT.exec(json)?.[1];
  if (!day) return undefined;
  const date = new Date((json as string).toUpperCase().replace(' ', 'T'));
  // `Date` would take 30 February for a day in March.
  const exists = !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day);
  return exists ? { value: date, kind: 'date' } : undefined;
}

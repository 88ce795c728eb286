/** Copies arrays, plain objects and dates, to any depth. Every other value goes through `convert`. */
export function copyOf<Value>(value: Value, convert?: (other: unknown) => unknown, depth = 0): Value {
  if (typeof value !== 'object' || value === null) return convert ? (convert(value) as Value) : value;
  // Far deeper than the service allows, so probably a cycle.
  if (depth > 300) throw new TypeError('The value holds itself, or is nested too deeply.');
  if (Array.isArray(value)) return value.map((item) => copyOf(item, convert, depth + 1)) as Value;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Date.prototype) return new Date(Number(value)) as Value;
  // Compared in this way, a plain object of another realm counts too.
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], convert, depth + 1);
  return copy as Value;
}

/** What `JSON.parse` would have made of a value that was read with a `bigint` for each large integer. */
export function rounded(value: unknown): unknown {
  return copyOf(value, (other) => (typeof other === 'bigint' ? Number(other) : other));
}

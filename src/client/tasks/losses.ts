import { aboutField } from './schema.ts';

/** Names the first part of a value that JSON would drop or change without a word. The value must have no cycle. */
export function findLoss(value: unknown, path: PropertyKey[] = []): string | undefined {
  const kind = lostKind(value, typeof path.at(-1) === 'number');
  if (kind) return aboutField(path, `JSON cannot carry ${kind}`);
  if (typeof value !== 'object' || value === null || writesItself(value)) return undefined;
  for (const [key, part] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    path.push(key);
    const loss = findLoss(part, path);
    if (loss) return loss;
    path.pop();
  }
  return undefined;
}

function lostKind(value: unknown, isInList: boolean): string | undefined {
  if (value === undefined) return isInList ? 'undefined in a list' : undefined;
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return undefined;
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (tag === 'Date' && Number.isNaN(Number(value))) return 'an invalid Date';
  // A `Buffer` writes itself, but as an object that nothing reads back.
  if (ArrayBuffer.isView(value)) return `this ${tag}`;
  return tag === 'Object' || tag === 'Array' || writesItself(value) ? undefined : `this ${tag}`;
}

function writesItself(value: object): boolean {
  return typeof (value as { toJSON?: unknown }).toJSON === 'function';
}

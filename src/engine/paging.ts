import { Problem } from '../contract/index.ts';
import { isJobId } from './ids.ts';

const badCursor = () =>
  new Problem('invalid_request', '`cursor` is not from this list. Send the `nextCursor` of its last answer.');

/** The job id that a cursor resumes before. */
export function idOfCursor(cursor: string | undefined): string | null {
  if (cursor === undefined) return null;
  if (!isJobId(cursor)) throw badCursor();
  return cursor;
}

export function cursorOfName(name: string): string {
  return Buffer.from(name).toString('base64url');
}

/** The name that a cursor resumes after. Every name comes after the empty one. */
export function nameOfCursor(cursor: string | undefined): string {
  if (cursor === undefined) return '';
  const name = Buffer.from(cursor, 'base64url').toString();
  if (name.includes('\0') || cursorOfName(name) !== cursor) throw badCursor();
  return name;
}

/** Makes a page of items that were fetched in order of name, with one to spare. */
export function pageByName<Item>(
  fetched: readonly Item[],
  limit: number,
  nameOf: (item: Item) => string,
): { items: Item[]; nextCursor: string | null } {
  const items = fetched.slice(0, limit);
  const last = items.at(-1);
  return {
    items,
    nextCursor: last !== undefined && fetched.length > limit ? cursorOfName(nameOf(last)) : null,
  };
}

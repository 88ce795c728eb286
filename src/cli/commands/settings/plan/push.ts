// A push URL may hold a token. So a file may leave it out, only an admin key is told it, and no plan prints it.
import type { Push } from '../../../../contract/index.ts';
import { withShortUrl } from '../../queues-push.ts';
import type { Fields } from '../fields.ts';
import { faultIn } from '../file/faults.ts';
import { type Entry, titleOf } from '../file/read.ts';
import type { Change, Planning } from './change.ts';

type Sides = Pick<Change, 'before' | 'after'>;

/** Gives both sides the same URL where the file leaves it out, or where the key cannot see the stored one. */
export function withPushUrls({ faults, notes }: Planning, name: string, entry: Entry, sides: Sides): Sides {
  const { before, after } = sides;
  const [stored, wanted] = [before.push, after.push] as (Push | undefined)[];
  if (!wanted) return sides;
  if (wanted.url === undefined) {
    if (stored) return { before, after: { ...after, push: { url: stored.url, ...wanted } } };
    const lack = 'push.url is required, since the queue has none to keep.';
    faults.push(faultIn(entry.node, titleOf('queue', name), lack));
  } else if (stored && stored.url === undefined) {
    notes.push(`The push.url of the queue ${name} is not compared: only an admin key may see it.`);
    return { before: { ...before, push: { url: wanted.url, ...stored } }, after };
  }
  return sides;
}

/** The change as it may be printed. */
export function withShortUrls(change: Change): Change {
  const [old, next] = [change.before.push, change.after.push] as (Push | undefined)[];
  const short = (push: Push | undefined): string | undefined => push && withShortUrl(push).url;
  const looksSame = old?.url !== next?.url && short(old) === short(next);
  const shown = (fields: Fields, push: Push | undefined, mark = ''): Fields =>
    push ? { ...fields, push: { ...push, url: (short(push) ?? '(hidden)') + mark } } : fields;
  return {
    ...change,
    before: shown(change.before, old),
    after: shown(change.after, next, looksSame ? ' (changed)' : ''),
  };
}

import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from '../../contract/index.ts';
import { type Caller, reaches } from '../../engine/access.ts';
import type { Grant } from '../../engine/keys/grant.ts';
import { unreachedQueue } from '../../engine/refusals.ts';
import type { Route } from '../route.ts';

export function bearerToken({ authorization }: IncomingHttpHeaders): string {
  const token = authorization === undefined ? undefined : /^Bearer +(\S.*)$/i.exec(authorization)?.[1];
  if (token) return token;
  throw new Problem('unauthorized', 'Send an API key in the header "Authorization: Bearer <key>".');
}

export const unknownKey = (): Problem =>
  new Problem('unauthorized', 'The API key is not known. It may be mistyped, or have been revoked.');

/** Throws unless the key may make this kind of call. A route that names no scope is closed to all. */
export function authorise({ access, allQueues }: Pick<Route, 'access' | 'allQueues'>, { key }: Grant): void {
  if (access === 'public' || access === 'any key') return;
  if (!access?.length) throw noScope();
  if (!key.scopes.includes('admin') && !access.some((scope) => key.scopes.includes(scope))) {
    const has = key.scopes.join(', ');
    throw new Problem('forbidden', `This call needs the scope ${access.join(' or ')}. The key has ${has}.`);
  }
  if (allQueues && key.queues !== null) {
    throw new Problem('forbidden', 'This call needs a key that is not restricted to some queues.');
  }
}

export const noScope = (): Problem =>
  new Problem('forbidden', 'This route has no scope, so nobody may call it.');

/** Throws if the checked parameters of a path or a query name a queue that the key does not reach. */
export function assertReach(caller: Caller, parameters: unknown): void {
  const queue = (parameters as { queue?: string } | undefined)?.queue;
  if (queue === undefined || reaches(caller, queue)) return;
  throw unreachedQueue(queue);
}

import {
  ApiError,
  type CurrentKey,
  type Group,
  type Leasehold,
  type Queue,
  type Schedule,
  type SharedLimit,
} from '../../../client/index.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { Failure } from '../failure.ts';

export type CurrentQueue = Queue & { groups: Map<string, Group> };

/** What the service has, as far as the key reaches, in order of name. */
export interface Current {
  readonly key: CurrentKey;
  readonly limits: Map<string, SharedLimit>;
  readonly queues: Map<string, CurrentQueue>;
  readonly schedules: Map<string, Schedule>;
}

const PAGE = { limit: LIMITS.pageSize };
/** As many reads as an instance runs at once. */
const READERS = 4;
/** Names that SQS calls allow, and that neither a file nor a native route can hold. */
const SQS_ONLY = /^[_-]/;

export async function readCurrent(client: Leasehold): Promise<Current> {
  const key = await client.keys.current();
  const listed = [...(await byName(client.queues.list(PAGE))).values()].filter(
    ({ name }) => !SQS_ONLY.test(name),
  );
  const queues = new Map<string, CurrentQueue>();
  for (let at = 0; at < listed.length; at += READERS) {
    const some = await Promise.all(listed.slice(at, at + READERS).map((queue) => withGroups(client, queue)));
    for (const queue of some) if (queue) queues.set(queue.name, queue);
  }
  const limits = await byName(client.limits.list(PAGE));
  return { key, limits, queues, schedules: await byName(client.schedules.list(PAGE)) };
}

/** Undefined if the queue has been deleted meanwhile. */
async function withGroups(client: Leasehold, queue: Queue): Promise<CurrentQueue | undefined> {
  try {
    return { ...queue, groups: await byName(client.groups.list(queue.name, { ...PAGE, overridden: true })) };
  } catch (error) {
    if (error instanceof ApiError && error.code === 'not_found') return undefined;
    if (error instanceof ApiError && error.message.startsWith('overridden '))
      throw new Failure(
        'The service is older than this command, and cannot list overrides. Upgrade it first.',
      );
    throw error;
  }
}

async function byName<Item extends { name: string }>(items: AsyncIterable<Item>): Promise<Map<string, Item>> {
  const found = new Map<string, Item>();
  for await (const item of items) found.set(item.name, item);
  return found;
}

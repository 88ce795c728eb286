import {
  ActivityQuery,
  type CurrentKey,
  DeletedQueue,
  DeleteQueueQuery,
  PageQuery,
  Queue,
  QueueActivity,
  QueueList,
  QueuePatch,
  QueuePath,
  TotalActivityQuery,
} from '../../contract/index.ts';
import { getActivity } from '../../engine/counts/activity.ts';
import { withoutPushUrl } from '../../engine/push/setting.ts';
import { deleteEmptyQueue, deleteQueue } from '../../engine/queues/delete.ts';
import { getQueue, listQueues, requireQueue } from '../../engine/queues/get.ts';
import { patchQueue } from '../../engine/queues/patch.ts';
import { route } from '../route.ts';

const one = { path: '/v1/queues/:queue', tag: 'Queues', params: QueuePath } as const;
const activity = { method: 'GET', tag: 'Queues', access: ['read'], response: QueueActivity } as const;

const shownTo = (key: CurrentKey, queue: Queue): Queue =>
  key.scopes.includes('admin') ? queue : withoutPushUrl(queue);

export const queueRoutes = [
  route({
    method: 'GET',
    path: '/v1/queues',
    operationId: 'listQueues',
    tag: 'Queues',
    summary: 'List queues',
    access: ['read'],
    query: PageQuery,
    response: QueueList,
    itemBytes: 2048,
    async handle({ engine, caller, key, query }) {
      const page = await listQueues(engine, caller, query);
      return { ...page, queues: page.queues.map((queue) => shownTo(key, queue)) };
    },
  }),
  route({
    ...one,
    method: 'GET',
    operationId: 'getQueue',
    summary: "Get a queue's settings and counts",
    access: ['read'],
    response: Queue,
    handle: async ({ engine, key, params }) => shownTo(key, await getQueue(engine, params.queue)),
  }),
  route({
    ...one,
    method: 'PATCH',
    operationId: 'patchQueue',
    summary: "Change a queue's settings",
    description: 'Creates the queue if need be. The change binds every later claim, on every instance.',
    access: ['admin'],
    body: QueuePatch,
    response: Queue,
    conflict: 'It sets `push`, and the service has no `LEASEHOLD_SECRET`.',
    change: ({ params, body }) => ({ target: params.queue, detail: withoutPushUrl(body) }),
    handle: ({ engine, caller, params, body }) => patchQueue(engine, caller, params.queue, body),
  }),
  route({
    ...one,
    method: 'DELETE',
    operationId: 'deleteQueue',
    summary: 'Delete a queue with its jobs and groups',
    description: 'A call works for up to 20 seconds. The queue is gone when `remainingJobs` is 0.',
    access: ['admin'],
    query: DeleteQueueQuery,
    response: DeletedQueue,
    conflict: 'It has unfinished jobs, and `force` was not given.',
    change: ({ params, query }) => ({ target: params.queue, detail: query }),
    effect: ({ deletedJobs, remainingJobs }) => ({ counts: { deletedJobs, remainingJobs } }),
    handle: ({ engine, caller, params, query }) =>
      query.ifEmpty
        ? deleteEmptyQueue(engine, caller, params.queue, query)
        : deleteQueue(engine, caller, params.queue, query.force ?? false),
  }),
  route({
    ...activity,
    path: '/v1/queues/:queue/activity',
    operationId: 'getQueueActivity',
    summary: "Get a queue's throughput, failures and waiting time",
    params: QueuePath,
    query: ActivityQuery,
    async handle({ engine, caller, params: { queue }, query }) {
      await requireQueue(engine, queue);
      return getActivity(engine, caller, { ...query, queue });
    },
  }),
  route({
    ...activity,
    path: '/v1/activity',
    operationId: 'getActivity',
    summary: 'Get the throughput, failures and waiting time of all queues together',
    query: TotalActivityQuery,
    handle: ({ engine, caller, query }) => getActivity(engine, caller, query),
  }),
];

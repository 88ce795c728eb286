import type { Action } from '../call.ts';
import { getQueueAttributes, setQueueAttributes } from './attributes/actions.ts';
import { createQueue } from './create.ts';
import { getQueueUrl, listDeadLetterSourceQueues, listQueues } from './list.ts';
import { cancelMessageMoveTask, listMessageMoveTasks, startMessageMoveTask } from './moves.ts';
import { addPermission, removePermission } from './permissions.ts';
import { deleteQueue, purgeQueue } from './remove.ts';
import { listQueueTags, tagQueue, untagQueue } from './tags.ts';

export const QUEUE_ACTIONS: Readonly<Record<string, Action>> = {
  AddPermission: addPermission,
  CancelMessageMoveTask: cancelMessageMoveTask,
  CreateQueue: createQueue,
  DeleteQueue: deleteQueue,
  GetQueueAttributes: getQueueAttributes,
  GetQueueUrl: getQueueUrl,
  ListDeadLetterSourceQueues: listDeadLetterSourceQueues,
  ListMessageMoveTasks: listMessageMoveTasks,
  ListQueues: listQueues,
  ListQueueTags: listQueueTags,
  PurgeQueue: purgeQueue,
  RemovePermission: removePermission,
  SetQueueAttributes: setQueueAttributes,
  StartMessageMoveTask: startMessageMoveTask,
  TagQueue: tagQueue,
  UntagQueue: untagQueue,
};

import { sqlFunction } from '../../db/functions/call.ts';
import { checkMayDrop } from '../../engine/queues/delete.ts';
import { changeSettings } from '../../engine/queues/settings.ts';
import type { Action } from '../call.ts';
import { existingQueue, untilWritten } from './stored.ts';
import { beginTask, workOn } from './tasks/run.ts';
import { changeTo } from './text.ts';

const beginDeletion = sqlFunction('begin_sqs_deletion');

export const purgeQueue: Action<{ QueueUrl: string }> = {
  access: ['admin'],
  change: (_, { QueueUrl }) => changeTo(QueueUrl),
  async handle(call, { QueueUrl }) {
    const { name } = await existingQueue(call, QueueUrl);
    await workOn(call.engine, (await beginTask(call.engine.db, { queue: name, kind: 'purge' })) as string);
    return {};
  },
};

export const deleteQueue: Action<{ QueueUrl: string }> = {
  access: ['admin'],
  change: (_, { QueueUrl }) => changeTo(QueueUrl),
  async handle(call, { QueueUrl }) {
    const { engine, caller, queues } = call;
    await untilWritten(async () => {
      const { name: queue, limits, version } = await existingQueue(call, QueueUrl);
      checkMayDrop(caller, limits);
      const task = await changeSettings(engine, (waitMs) =>
        beginDeletion(engine.db, { queue, version, waitMs }),
      );
      queues.forget(queue);
      if (task !== null) await workOn(engine, task);
      return task !== null;
    });
    return {};
  },
};

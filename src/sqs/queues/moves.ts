import { and, desc, eq } from 'drizzle-orm';
import { sqlFunction } from '../../db/functions/call.ts';
import { sqsTasks } from '../../db/tables/index.ts';
import { isJobId } from '../../engine/ids.ts';
import { retryOnContention } from '../../engine/refusals.ts';
import { type Action, arnOf, type SqsCall } from '../call.ts';
import { invalidParameter, SqsError } from '../errors.ts';
import { reachedName } from '../queue-book.ts';
import { deadLetterSources } from './list.ts';
import { isFifo, readQueue, type StoredQueue } from './stored.ts';
import { beginTask, workOn } from './tasks/run.ts';
import { changeTo, nameInArn } from './text.ts';

interface Start {
  readonly SourceArn: string;
  readonly DestinationArn?: string;
  readonly MaxNumberOfMessagesPerSecond?: number;
}

/** A move's `sqs_tasks.terms`. */
interface Terms {
  /** Without one, each message goes back to where it came from. */
  readonly destination?: string | undefined;
  readonly perSecond?: number | undefined;
  /** Of the key that started it. */
  readonly reach: string | null;
}

const MOST_PER_SECOND = 500;
const MOST_LISTED = 10;

const cancelMove = sqlFunction('cancel_move').as<{ wasRunning: boolean; moved: string }>();

export const startMessageMoveTask: Action<Start> = {
  access: ['admin'],
  change: (_, { SourceArn, DestinationArn, MaxNumberOfMessagesPerSecond }) =>
    changeTo(nameInArn(SourceArn) ?? '', {
      destination: DestinationArn,
      perSecond: MaxNumberOfMessagesPerSecond,
    }),
  async handle(call, { SourceArn, DestinationArn, MaxNumberOfMessagesPerSecond: perSecond }) {
    const { engine, caller } = call;
    checkRange('MaxNumberOfMessagesPerSecond', perSecond, MOST_PER_SECOND);
    const source = await queueAt(call, 'SourceArn', SourceArn);
    const queue = source.name;
    if ((await deadLetterSources(engine.db, { queue, after: '', most: 1 })).length === 0)
      throw refuse('Source queue must be configured as a Dead Letter Queue.');
    const destination = DestinationArn ? await queueAt(call, 'DestinationArn', DestinationArn) : undefined;
    if (destination?.name === queue) throw refuse('The source and the destination must be different queues.');
    if (destination && isFifo(destination) !== isFifo(source))
      throw refuse('The source and the destination must be of the same type of queue.');

    const terms: Terms = { destination: destination?.name, perSecond, reach: caller.reach };
    const id = await beginTask(engine.db, { queue, kind: 'move', terms: JSON.stringify(terms) });
    if (id === null) {
      throw refuse(
        'There is already a task running. Only one active task is allowed for a source queue arn at a given time.',
      );
    }
    await workOn(engine, id, { budgetMs: 0 });
    return { TaskHandle: handleOf(id, queue) };
  },
};

export const cancelMessageMoveTask: Action<{ TaskHandle: string }> = {
  access: ['admin'],
  change: (_, { TaskHandle }) => changeTo(taskIn(TaskHandle)?.queue ?? ''),
  async handle({ engine, caller }, { TaskHandle }) {
    const task = taskIn(TaskHandle);
    if (!task) throw refuse('Value for parameter TaskHandle is invalid.');
    reachedName(caller, task.queue);
    const [move] = await retryOnContention(() => cancelMove(engine.db, task));
    if (!move?.wasRunning) {
      const message = move ? 'Only a task that is running can be cancelled.' : 'Task does not exist.';
      throw new SqsError(move ? 'UnsupportedOperation' : 'ResourceNotFoundException', message);
    }
    return { ApproximateNumberOfMessagesMoved: Number(move.moved) };
  },
};

export const listMessageMoveTasks: Action<{ SourceArn: string; MaxResults?: number }> = {
  access: ['read'],
  async handle(call, { SourceArn, MaxResults = 1 }) {
    checkRange('MaxResults', MaxResults, MOST_LISTED);
    const { name } = await queueAt(call, 'SourceArn', SourceArn);
    const tasks = await call.engine.db.orm('list_moves', (orm) =>
      orm
        .select()
        .from(sqsTasks)
        .where(and(eq(sqsTasks.queue, name), eq(sqsTasks.kind, 'move')))
        .orderBy(desc(sqsTasks.id))
        .limit(MaxResults),
    );
    const Results = tasks.map(({ id, status, terms, moved, toMove, failure, startedAt }) => {
      const { destination, perSecond } = terms as Terms;
      return {
        TaskHandle: status === 'RUNNING' ? handleOf(id, name) : undefined,
        Status: status,
        SourceArn: arnOf(call, name),
        DestinationArn: destination && arnOf(call, destination),
        MaxNumberOfMessagesPerSecond: perSecond,
        ApproximateNumberOfMessagesMoved: Number(moved),
        ApproximateNumberOfMessagesToMove: Number(toMove),
        FailureReason: failure ?? undefined,
        StartedTimestamp: Date.parse(startedAt),
      };
    });
    return { Results };
  },
};

const refuse = (message: string): SqsError => new SqsError('InvalidParameterValue', message);

function checkRange(parameter: string, value: number | undefined, most: number): void {
  if (value !== undefined && (value < 1 || value > most))
    throw invalidParameter(parameter, value, `It must be from 1 to ${most}.`);
}

async function queueAt({ engine, caller }: SqsCall, parameter: string, arn: string): Promise<StoredQueue> {
  const name = nameInArn(arn);
  if (name === undefined) throw invalidParameter(parameter, arn, "It is not a queue's ARN.");
  const queue = await readQueue(engine, reachedName(caller, name));
  if (queue.present) return queue;
  const message = `The resource that you specified for the ${parameter} parameter doesn't exist.`;
  throw new SqsError('ResourceNotFoundException', message);
}

const handleOf = (id: string, queue: string): string => Buffer.from(`${id} ${queue}`).toString('base64url');

function taskIn(handle: string): { id: string; queue: string } | undefined {
  const [, id = '', queue = ''] =
    /^(\d+) ([\w.:-]+)$/.exec(Buffer.from(handle, 'base64url').toString()) ?? [];
  return isJobId(id) ? { id, queue } : undefined;
}

import { type ClaimedJob, DEFAULTS } from '../../contract/index.ts';
import { claim } from '../../engine/dispatch/claim.ts';
import { returnJobs } from '../../engine/leases/release.ts';
import type { Action, SqsCall } from '../call.ts';
import type { SqsQueue } from '../queue-book.ts';
import { attributesIn, digestOf, forAnswer } from './attributes.ts';
import { MOST_PER_CALL } from './batch.ts';
import { catchUp } from './catch-up.ts';
import { claimInOrder } from './fifo.ts';
import { Handles, messageIdOf } from './ids.ts';
import { systemAttributes } from './system-attributes.ts';
import { bodyOf, md5 } from './text.ts';
import { checkRange, checkToken, checkVisibility, SQS_WORKER } from './values.ts';
import { makeVisible } from './visibility.ts';

const MOST_WAIT_SECONDS = 20;

interface Receive {
  readonly QueueUrl: string;
  readonly AttributeNames?: readonly string[];
  readonly MessageSystemAttributeNames?: readonly string[];
  readonly MessageAttributeNames?: readonly string[];
  readonly MaxNumberOfMessages?: number;
  readonly VisibilityTimeout?: number;
  readonly WaitTimeSeconds?: number;
  readonly ReceiveRequestAttemptId?: string;
}

export const ReceiveMessage: Action<Receive> = {
  access: ['work'],
  traffic: 'work',
  async handle(call, input) {
    const { engine } = call;
    const queue = await call.queues.open(call, input.QueueUrl);
    checkRange('MaxNumberOfMessages', input.MaxNumberOfMessages, 1, MOST_PER_CALL);
    checkRange('WaitTimeSeconds', input.WaitTimeSeconds, 0, MOST_WAIT_SECONDS);
    checkVisibility(input.VisibilityTimeout);
    checkToken('ReceiveRequestAttemptId', input.ReceiveRequestAttemptId);
    const handles = await Handles.of(engine.secrets);

    const { sqs, defaults } = queue;
    const hidden =
      input.VisibilityTimeout ?? (sqs.visibleAtOnce ? 0 : (defaults.leaseSeconds ?? DEFAULTS.leaseSeconds));
    const jobs = await take(call, queue, input, Math.max(1, hidden));
    if (jobs.length === 0) return {};

    const wanted = [...(input.AttributeNames ?? []), ...(input.MessageSystemAttributeNames ?? [])];
    const system = await systemAttributes(call, queue, jobs, wanted).catch(async (error: unknown) => {
      await returnJobs(engine, jobs);
      throw error;
    });
    if (hidden === 0) await makeVisible(call, jobs);
    const Messages = jobs.map((job, index) => {
      const body = bodyOf(job.payload);
      const attributes = attributesIn(job.metadata, input.MessageAttributeNames);
      return {
        MessageId: messageIdOf(queue, job.id),
        ReceiptHandle: handles.write(job),
        MD5OfBody: md5(body),
        Body: body,
        Attributes: system[index],
        MD5OfMessageAttributes: digestOf(attributes),
        MessageAttributes: forAnswer(attributes),
      };
    });
    return { Messages };
  },
};

async function take(
  call: SqsCall,
  queue: SqsQueue,
  input: Receive,
  leaseSeconds: number,
): Promise<ClaimedJob[]> {
  const { engine, caller, presence, room, ticket } = call;
  const attemptId = queue.isFifo ? input.ReceiveRequestAttemptId : undefined;
  const request = {
    queues: [queue.name],
    workerId: SQS_WORKER,
    maxJobs: input.MaxNumberOfMessages ?? 1,
    waitSeconds: input.WaitTimeSeconds ?? queue.sqs.waitSeconds ?? 0,
    leaseSeconds,
    claimId: attemptId && `${queue.name} ${attemptId}`,
  };
  // As for a native claim: a key that does not read its answers gets no more, and waiting has a limit of its own.
  if (room.take(1) === 0) await room.waitFor(1);
  room.keep(0);
  if (request.waitSeconds > 0) ticket.releaseIfSmall();

  const once = async (): Promise<ClaimedJob[]> =>
    queue.isFifo ? claimInOrder(call, request) : (await claim(engine, caller, request, presence, room)).jobs;
  const jobs = await once();
  if (jobs.length > 0 || request.waitSeconds > 0) return jobs;
  await catchUp(engine, queue.name);
  return once();
}

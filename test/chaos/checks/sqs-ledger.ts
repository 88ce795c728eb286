import { isUnknown } from '../history.ts';
import { keyOf } from '../load/verbatim.ts';
import { groupBy, NEVER } from './ledger.ts';

/** The last 18 digits of a message's id, after those of the UUID's version and variant. */
const jobIdOf = (messageId) => String(BigInt(/-4(\d+)-8(\d+)-(\d+)$/.exec(messageId).slice(1).join('')));

/** What became of each message of a call, whether that was a batch or not. */
function* entriesOf(call) {
  const { body, status, answer, sent, answered } = call;
  for (const entry of body.Entries ?? [body]) {
    const among = (results) => results?.find(({ Id }) => Id === entry.Id);
    const result = status === 200 ? (body.Entries ? among(answer.Successful) : answer) : undefined;
    const unknown = isUnknown(call) || among(answer.Failed)?.SenderFault === false;
    yield { entry, result, outcome: result ? 'accepted' : unknown ? 'unknown' : 'refused', sent, answered };
  }
}

/**
 * A time until which nobody else can have been given the message. `changes` are all those of its visibility, since
 * in a standard queue the handle of an earlier receive still works.
 */
function hiddenUntil({ ReceiptHandle }, receive, seconds, changes) {
  const endOf = ({ sent, entry }) => sent + entry.VisibilityTimeout * 1000;
  const lapse = receive.sent + seconds * 1000;
  const mayApply = changes.filter(
    ({ outcome, answered }) => outcome === 'unknown' || (outcome === 'accepted' && answered >= receive.sent),
  );
  const isReplaced = mayApply.some(
    ({ entry, outcome, answered }) =>
      entry.ReceiptHandle === ReceiptHandle && outcome === 'accepted' && answered < lapse,
  );
  return Math.min(isReplaced ? NEVER : lapse, ...mayApply.map(endOf));
}

/**
 * Sorts the history of an SQS queue and its dead-letter queue:
 * - `sends`: each try to send a message, in order, with its `key`, and its job's `id` if it was acknowledged
 * - `receipts`: each message that a consumer got, with the `deletes` made with its handle. It was certainly hidden
 *   from `heldFrom` to `heldUntil`
 * - `jobs`: the final records by id, each with its `key` and `receipts`
 */
export function sqsLedgerOf({ sqs, calls, jobs: records }) {
  const entriesTo = (method) =>
    calls.filter(({ path }) => path.startsWith(method)).flatMap((call) => [...entriesOf(call)]);
  const deletes = groupBy(entriesTo('deleteMessage'), ({ entry }) => entry.ReceiptHandle);
  const messages = calls.flatMap(({ answer }) => answer?.Messages ?? []);
  const owners = new Map(messages.map(({ ReceiptHandle, MessageId }) => [ReceiptHandle, MessageId]));
  const changes = groupBy(entriesTo('changeMessageVisibility'), ({ entry }) =>
    owners.get(entry.ReceiptHandle),
  );

  const sends = entriesTo('sendMessage').map((send) => ({
    ...send,
    key: keyOf(send.entry.MessageBody),
    id: send.result && jobIdOf(send.result.MessageId),
  }));
  const receipts = calls.flatMap((call) =>
    (call.answer?.Messages ?? []).map((message) => ({
      id: jobIdOf(message.MessageId),
      message,
      call,
      client: call.client,
      attempt: Number(message.Attributes.ApproximateReceiveCount),
      isDead: call.body.QueueUrl.endsWith(`/${sqs.deadLetterQueue}`),
      heldFrom: call.answered,
      heldUntil: hiddenUntil(message, call, sqs.visibilitySeconds, changes.get(message.MessageId) ?? []),
      deletes: deletes.get(message.ReceiptHandle) ?? [],
    })),
  );
  const ofJob = groupBy(receipts, ({ id }) => id);
  const jobs = new Map(
    records.map((job) => [job.id, { ...job, key: keyOf(job.payload), receipts: ofJob.get(job.id) ?? [] }]),
  );
  return { sqs, calls, sends, receipts, jobs };
}

import { isUnknown } from '../history.ts';
import { keyOf, planOf } from '../load/verbatim.ts';
import { describeLease } from './leases.ts';
import { clock, groupBy, unfinishedUntil } from './ledger.ts';
import { crowds } from './limits.ts';

export function* messagesAreKept({ sends, jobs }) {
  for (const { id, key } of sends) {
    if (id && jobs.get(id)?.key !== key) yield `${key} was acknowledged as job ${id}, which is gone`;
  }
  for (const { id, state, finishedAt, receipts } of jobs.values()) {
    const deletes = receipts.flatMap((receipt) => receipt.deletes);
    const wasDeleted = state === 'completed' && deletes.some(({ outcome }) => outcome !== 'refused');
    if (finishedAt && !wasDeleted) yield `job ${id} is ${state}, and no consumer deleted it`;
  }
}

/** A message's one attribute is a copy of its body. Its id is the same in the dead-letter queue. */
export function* messagesAreUnchanged({ sends, receipts }) {
  const bodies = new Map(sends.map(({ key, entry }) => [key, entry.MessageBody]));
  const acknowledged = new Map(sends.map((send) => [send.id, send]));
  for (const { id, message } of receipts) {
    const send = acknowledged.get(id);
    const sent = bodies.get(send?.key ?? keyOf(message.Body));
    if (message.Body !== sent || message.MessageAttributes?.copy?.StringValue !== sent)
      yield `job ${id} was sent ${sent} and received as ${JSON.stringify(message)}`;
    if (send && send.result.MessageId !== message.MessageId)
      yield `message ${send.result.MessageId} was received as ${message.MessageId}`;
  }
}

/** In a standard queue, each try may have made one. */
export function* noExtraMessages({ sqs, sends, jobs }) {
  const tries = groupBy(sends, ({ key }) => key);
  for (const [key, made] of groupBy(jobs.values(), (job) => job.key)) {
    const most = Math.min(tries.get(key)?.length ?? 0, sqs.fifo ? 1 : Number.POSITIVE_INFINITY);
    if (made.length > most) yield `${key} made jobs ${made.map(({ id }) => id).join(' and ')}`;
  }
}

export function* visibilityHolds({ jobs }) {
  for (const { receipts } of jobs.values()) {
    const live = receipts.filter(({ heldFrom, heldUntil }) => heldFrom < heldUntil);
    for (const both of crowds(live, 1)) yield `two consumers had ${both}`;
  }
}

/** A late delete promises nothing: the message may be in the dead-letter queue by then. */
export function* timelyDeletesAreFinal({ jobs }) {
  for (const job of jobs.values()) {
    for (const receipt of job.receipts) {
      const timely = receipt.deletes.find(
        ({ outcome, answered }) => outcome === 'accepted' && answered < receipt.heldUntil,
      );
      if (!timely) continue;
      const deleted = `job ${job.id} was deleted by ${clock(timely.answered)}`;
      const again = job.receipts.find(({ call }) => call.sent > timely.answered);
      if (again) yield `${deleted}, and came back as ${describeLease(again)}`;
      else if (unfinishedUntil(job) > timely.answered) yield `${deleted}, and was unfinished after that`;
    }
  }
}

/** The queue has one producer, which sends nothing new until its last call is acknowledged. */
export function* groupsKeepOrder({ sqs, sends, receipts, jobs }) {
  if (!sqs.fifo) return;
  const inOrder = [...new Set(sends.map(({ id }) => jobs.get(id)).filter(Boolean))];
  const lines = groupBy(inOrder, ({ group }) => group);
  for (const [call, together] of groupBy(receipts, (receipt) => receipt.call)) {
    const before = new Set();
    for (const { id } of together) {
      const line = lines.get(jobs.get(id)?.group) ?? [];
      const ahead = line
        .slice(0, Math.max(0, line.indexOf(jobs.get(id))))
        .find((job) => !before.has(job.id) && unfinishedUntil(job) > call.answered);
      if (ahead)
        yield `job ${id} was received by ${clock(call.answered)}, while job ${ahead.id} was ahead of it`;
      before.add(id);
    }
  }
}

/** Nobody deletes a poison message until it is in the dead-letter queue. */
export function* redriveHolds({ sqs: { deadLetterQueue, maxReceiveCount }, jobs }) {
  if (!deadLetterQueue) return;
  for (const { id, payload, attempt, queue, receipts } of jobs.values()) {
    const alive = receipts.filter(({ isDead }) => !isDead).length;
    const moved = receipts.length - alive;
    if (alive > maxReceiveCount) yield `job ${id} was received ${alive} times before it was moved`;
    if (queue === deadLetterQueue && attempt - moved < maxReceiveCount)
      yield `job ${id} was moved, and had only ${attempt - moved} receives`;
    if (planOf(payload) === 'poison' && moved === 0)
      yield `job ${id} is poison, and was never received from ${deadLetterQueue}`;
  }
}

export function* everyMessageGoes({ jobs }) {
  for (const { id, state, finishedAt } of jobs.values()) if (!finishedAt) yield `job ${id} is still ${state}`;
}

/** For a handle whose visibility has lapsed. A standard queue still deletes with it. */
const LAPSED = /handle has expired|does not exist or is not available|not in flight/;

export function* answersAreExpected({ sqs, calls, receipts }) {
  for (const receipt of receipts) {
    if (
      receipt.deletes.some(({ outcome, answered }) => outcome === 'refused' && answered < receipt.heldUntil)
    )
      yield `a timely delete was refused for ${describeLease(receipt)}`;
  }
  for (const call of calls) {
    const { client, path, sent, status, answer } = call;
    if (isUnknown(call) && status !== 500) continue;
    const refusals =
      status === 200 ? (answer.Failed ?? []).filter(({ SenderFault }) => SenderFault) : [answer];
    const isUsual = ({ Message }) => (sqs.fifo || path.startsWith('change')) && LAPSED.test(Message);
    const odd = refusals.find((refusal) => !isUsual(refusal));
    if (odd) yield `${client} called ${path} at ${clock(sent)} and got ${status} ${JSON.stringify(odd)}`;
  }
}

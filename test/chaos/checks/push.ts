import { keyOf } from '../load/verbatim.ts';
import { clock, groupBy, ledgerOf, NEVER } from './ledger.ts';
import { crowds } from './limits.ts';

/** The usual ledger of the enqueues, with the receiver's `deliveries` by their job's id. */
export function pushLedgerOf(history) {
  const isDelivery = ({ path }) => path === 'push';
  return {
    ...ledgerOf({ ...history, calls: history.calls.filter((call) => !isDelivery(call)) }),
    deliveries: groupBy(history.calls.filter(isDelivery), ({ body }) => body.id),
  };
}

export function* deliveriesAreUnchanged({ deliveries, jobs, sends }) {
  for (const [id, ofJob] of deliveries) {
    const sent = sends.get(keyOf(jobs.get(id)?.payload))?.spec.payload;
    const changed = ofJob.find(({ body }) => body.payload !== sent);
    if (changed)
      yield `job ${id} was sent ${sent} and delivered with ${JSON.stringify(changed.body.payload)}`;
  }
}

export function* deliveriesAreSigned({ deliveries }) {
  const owners = new Map();
  for (const [id, ofJob] of deliveries) {
    const unsigned = ofJob.find(({ body }) => !body.signed);
    if (unsigned) yield `the delivery of job ${id} at ${clock(unsigned.sent)} did not verify`;
    const [webhookId, ...others] = new Set(ofJob.map(({ body }) => body.webhookId));
    if (others.length > 0) yield `job ${id} was delivered as ${webhookId} and as ${others[0]}`;
    if (owners.has(webhookId)) yield `jobs ${owners.get(webhookId)} and ${id} were both ${webhookId}`;
    owners.set(webhookId, id);
  }
}

/** An answer may be lost, and the job delivered again. One that the service heard must have had its effect. */
export function* jobsFinishAsTold({ deliveries, jobs }) {
  for (const { id, state, attempt, result, errors, finishedAt } of jobs.values()) {
    const ofJob = deliveries.get(id) ?? [];
    const last = ofJob.filter(({ body }) => body.attempt === attempt);
    const asTold = {
      completed: last.some(({ status, answer }) => status === 200 && answer === result),
      failed: last.some(({ status }) => status === 410),
    };
    if (!finishedAt) yield `job ${id} is still ${state}`;
    else if (!asTold[state])
      yield `job ${id} is ${state} with ${JSON.stringify(result)}, which its receiver did not say`;

    // The error of a failed attempt quotes the answer.
    for (const { status, answer } of ofJob.filter(({ answer }) => answer)) {
      const error = errors.find(({ message }) => message?.includes(`"${keyOf(answer)}"`));
      if (!error || status === 500 || (status === 410 && error.attempt === attempt)) continue;
      yield `job ${id} was answered ${status}, which counted as a failure of attempt ${error.attempt} of ${attempt}`;
    }
  }
}

/**
 * A frozen instance keeps its connections open, so a delivery counts only while its lease was certainly live. A
 * lease that was given back leaves no record of its end, and the next delivery has the same attempt.
 */
export function* deliveriesKeepToLimit({ deliveries, jobs, push }) {
  const leases = [];
  for (const [id, ofJob] of deliveries) {
    const job = jobs.get(id);
    for (const [attempt, tries] of groupBy(ofJob, ({ body }) => body.attempt)) {
      const { client, body, sent, answered = NEVER } = tries.at(-1);
      const ended = job?.errors.find((error) => error.attempt === attempt)?.at ?? job?.finishedAt;
      const heldUntil = Math.min(answered, Date.parse(body.leaseExpiresAt), Date.parse(ended));
      if (sent < heldUntil) leases.push({ id, attempt, client, heldFrom: sent, heldUntil });
    }
  }
  for (const live of crowds(leases, push.concurrency))
    yield `push allows ${push.concurrency} and ran ${live}`;
}

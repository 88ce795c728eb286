import { once } from 'node:events';
import { Worker } from '../../src/client/index.ts';
import { cleanUp } from '../support/index.ts';

let queues = 0;

export const newQueue = () => `queue-${++queues}`;

/** A running worker on a queue of its own, stopped after the test. */
export function startWorker(client, options) {
  const queue = options.queues?.[0] ?? newQueue();
  const outcomes = [];
  const errors = [];
  const worker = new Worker({
    client,
    queues: [queue],
    onOutcome: (job, outcome) => outcomes.push({ id: job.id, ...outcome }),
    onError: (error) => errors.push(error),
    ...options,
  });
  const ended = worker.run();
  cleanUp(() => worker.stop({ graceSeconds: 0 }));
  return { worker, queue, outcomes, errors, ended };
}

/** A handler that runs until it is told to stop. */
export async function untilAborted(_job, { signal }) {
  if (!signal.aborted) await once(signal, 'abort');
  throw signal.reason;
}

export async function collect(iterable) {
  const all = [];
  for await (const item of iterable) all.push(item);
  return all;
}

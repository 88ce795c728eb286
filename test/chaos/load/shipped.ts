// The shipped client and its `Worker`. Their requests go through a client of client.ts, which records them.
import { FailJob, JsonText, Leasehold, Worker } from '../../../src/client/index.ts';
import { planOf, verbatim } from './verbatim.ts';

/** The fewest with which a worker claims ahead. */
export const SLOTS = 4;

/** The URL is never called, since the transport chooses an instance for each request. */
const shippedClient = (queue, client) =>
  new Leasehold({ url: 'http://127.0.0.1', transport: client.transportFor(queue.name), json: 'text' });

/** Many calls of `enqueue` at once, without keys. What each caller is told is recorded beside the requests. */
export function mergedEnqueues(queue, { client, newJob, random }) {
  const shipped = shippedClient(queue, client);
  async function enqueue() {
    const job = newJob(queue, { keyed: false, queue: undefined });
    const answered = client.record(queue.name, 'client', job);
    await shipped.enqueue(queue.name, { ...job, payload: new JsonText(job.payload) }).then(
      (answer) => answered({ status: 200, answer }),
      ({ status, code, message }) => answered({ status, answer: { code }, error: message }),
    );
  }
  return () => Promise.all(Array.from({ length: random.between(20, 60) }, enqueue));
}

/** Its jobs are short and come in bursts, so it claims ahead. */
export function runShippedWorker(queue, { name, client, random }) {
  function handler({ payload, attempt, leaseToken }) {
    if (planOf(payload) === 'flaky' && attempt === 1) throw new FailJob(leaseToken);
    return new JsonText(verbatim(leaseToken, 'none', random));
  }
  const settings = { queues: [queue.name], workerId: name, concurrency: SLOTS, waitSeconds: 1 };
  return new Worker({ ...settings, client: shippedClient(queue, client), handler }).run();
}

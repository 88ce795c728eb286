import { spawnLeasehold, startStack, until } from '../../support/index.ts';
import { startGate } from './gate.ts';
import { startTap } from './tap.ts';
import { BINARIES, inRepository, NODE, PROGRAMS, PYTHON } from './tools.ts';

export const QUEUE = 'work';
export const ADMIN_KEY = 'a-key-for-the-sdk-tests-0123456789';

const DOWNLOAD = ['sh', '-c', 'exec curl -sS "$(jq -r .url)"'];

const program =
  (...command) =>
  (settings, env) =>
    spawnLeasehold([JSON.stringify(settings)], { command, env });

const WORKERS = {
  TypeScript: program(...NODE, `${PROGRAMS}/typescript/worker.ts`),
  Python: program(PYTHON, `${PROGRAMS}/python/worker.py`, 'threads'),
  'async Python': program(PYTHON, `${PROGRAMS}/python/worker.py`, 'async'),
  Go: program(`${BINARIES}/worker`),
  executable: ({ queue, concurrency, grace }, env) =>
    spawnLeasehold(
      ['work', `--queue=${queue}`, `--concurrency=${concurrency}`, `--grace=${grace}`, '--', ...DOWNLOAD],
      { env },
    ),
  'curl and jq': ({ queue }, env) =>
    spawnLeasehold([queue, ...DOWNLOAD], { command: [inRepository('sdks/shell/worker.sh')], env }),
};

export const ALL_WORKERS = Object.keys(WORKERS);

/**
 * A service of the test's own, and the means to start a worker that reaches it through a tap. Leases are
 * short so that heartbeats are frequent; while `steered`, none runs out until the test moves the clock.
 */
export async function setUp(kind, { leaseSeconds = 1, steered = true } = {}) {
  const stack = await startStack({ adminKey: ADMIN_KEY, steered });
  const { api } = stack;
  await api.patch(`/v1/queues/${QUEUE}`, { defaults: { leaseSeconds } });
  const { key } = await api.post('/v1/keys', { name: 'worker', scopes: ['work'], queues: [QUEUE] });
  const [tap, gate] = [await startTap(stack.url), await startGate()];
  const answered = (action) => tap.of(action).filter(({ answer }) => answer).length;

  return {
    ...stack,
    tap,
    gate,
    enqueueHeld: (name) => api.enqueue(QUEUE, gate.job(name)),
    /** `settings` are `concurrency`, and `grace`, `pollInterval` and `cooldown` in seconds. */
    startWorker: (settings = {}, env = {}) =>
      WORKERS[kind](
        { queue: QUEUE, concurrency: 1, grace: 600, ...settings },
        { LEASEHOLD_URL: tap.url, LEASEHOLD_KEY: key, ...env },
      ),
    /** Gives the job once it is in the state. */
    reaches: (id, state, through = api) =>
      until(async () => {
        const job = await through.job(id);
        if (job.state !== state) throw new Error(`Job ${id} is not ${state}: ${JSON.stringify(job)}`);
        return job;
      }),
    /** Waits for more heartbeats, which is how these tests let the worker's time pass. */
    async heartbeats(count) {
      const wanted = answered('heartbeat') + count;
      await until(() => answered('heartbeat') >= wanted);
    },
  };
}

import { cleanUp, spawnLeasehold, startStack, until } from '../../support/index.ts';
import { startGate } from './gate.ts';
import { COMMAND_WORKERS, WORKERS } from './languages.ts';
import { startTap } from './tap.ts';

export const QUEUE = 'work';
export const ADMIN_KEY = 'a-key-for-the-sdk-tests-0123456789';

export const SDK_WORKERS = Object.keys(WORKERS);
export const ALL_WORKERS = [...SDK_WORKERS, ...Object.keys(COMMAND_WORKERS)];

const commandOf = (kind, settings) =>
  COMMAND_WORKERS[kind]?.(settings) ?? [...WORKERS[kind], JSON.stringify(settings)];

/** Starts a worker in a process group of its own, so that a test can signal all that it has started. */
export function spawnWorker(kind, settings, env) {
  const command = ['setsid', ...commandOf(kind, { queue: QUEUE, concurrency: 1, grace: 600, ...settings })];
  const worker = spawnLeasehold([], { command, env });
  const signalGroup = (signal) => process.kill(-worker.child.pid, signal);
  cleanUp(() => {
    try {
      signalGroup('SIGKILL');
    } catch {
      // All of it has ended.
    }
  });
  return { ...worker, signalGroup, says: (pattern) => says(worker, pattern) };
}

/** Waits for a line of the worker's log that has every one of the patterns. */
function says({ output }, patterns) {
  return until(() => {
    const matches = (line) => [patterns].flat().every((pattern) => pattern.test(line));
    const line = output.stderr.split('\n').find(matches);
    if (!line) throw new Error(`No line has ${patterns} in:\n${output.stderr}`);
    return line;
  });
}

/** Matches a job's id as a word of its own. */
export const naming = (id) => new RegExp(`\\b${id}\\b`);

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
    enqueueHeld: (name, options = {}) => api.enqueue(QUEUE, { ...gate.job(name), ...options }),
    startWorker: (settings = {}, env = {}) =>
      spawnWorker(kind, settings, { LEASEHOLD_URL: tap.url, LEASEHOLD_KEY: key, ...env }),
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

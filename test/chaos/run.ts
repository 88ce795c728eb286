import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { audit } from './audit.ts';
import { drive } from './drive.ts';
import { recorder } from './history.ts';
import { openClient } from './load/client.ts';
import { QUEUE_KINDS, queuesFor } from './load/queues.ts';
import { openSqsClient } from './load/sqs-client.ts';
import { createSqsQueues } from './load/sqs-producers.ts';
import { verbatim } from './load/verbatim.ts';
import { watchStatements } from './paths.ts';
import { randomFrom } from './random.ts';
import { FAULT_KINDS } from './rig/faults.ts';
import { Rig } from './rig/rig.ts';

const DEFAULTS = {
  jobs: 0,
  queueKinds: QUEUE_KINDS,
  faultKinds: FAULT_KINDS,
  topUps: {},
  synchronous: true,
};

/** A small run with the queues of all these bugs, in which each queue has the rounds that its bug needs. */
function sceneOf(plants) {
  const runs = plants.map(({ run }) => run);
  const topUps = Object.fromEntries(runs.flatMap((run) => run.queueKinds.map((kind) => [kind, run.topUps])));
  return Object.assign({ jobs: 0 }, ...runs, { queueKinds: Object.keys(topUps), topUps });
}

async function configure({ names, settings, sharedLimits = {} }, observer) {
  for (const [name, limit] of Object.entries(sharedLimits))
    await observer.ask('PUT', `/v1/limits/${name}`, limit);
  for (const name of names) await observer.ask('PATCH', `/v1/queues/${name}`, settings);
}

async function createSchedules(observer, queues, random) {
  const schedules = [];
  for (const queue of queues) {
    for (const [name, everySeconds] of Object.entries(queue.schedules ?? {})) {
      const job = { queue: queue.name, payload: verbatim(name, 'plain', random) };
      schedules.push(
        await observer.ask('PUT', `/v1/schedules/${name}`, { everySeconds, overlap: 'allow', job }),
      );
    }
  }
  return schedules;
}

/**
 * One whole run, from empty databases to the verdict. `onStart` is handed the function that removes everything,
 * for a run that is cut short. The history's `folder` is left only with `keep` or when something went wrong.
 */
export async function runChaos({ plants = [], ...given }) {
  const planted = plants.length > 0;
  const options = { ...DEFAULTS, ...given, ...(planted && sceneOf(plants)) };
  const { seed, faults, faultKinds } = options;
  const began = Date.now();
  const folder = mkdtempSync(join(tmpdir(), 'leasehold-chaos-'));
  const queues = queuesFor(options.queueKinds, options.jobs);
  for (const { name } of queues) mkdirSync(join(folder, name));

  const rig = new Rig(folder, options);
  const clients = [];
  let removal: Promise<unknown> | undefined;
  const remove = () => {
    removal ??= Promise.all([...clients.map(({ close }) => close()), rig.remove()]);
    return removal;
  };
  options.onStart?.({ folder, remove });

  try {
    await rig.start({ standby: faults > 0 && faultKinds.includes('failover') });
    /** A client with a `name` records its calls. */
    const connect = ({ name = undefined, ...more }) => {
      const given = { urls: rig.urls, key: rig.adminKey, record: name && recorder(folder, name), ...more };
      clients.push(openClient({ random: randomFrom(seed, clients.length), ...given }));
      return clients.at(-1);
    };
    const client = connect({ name: 'producer' });
    const observer = connect({});
    const reader = connect({ timeoutMs: 30_000 });
    const key = { name: 'sqs', scopes: ['admin'], sqs: true };
    const { sqs: credentials } = await observer.ask('POST', '/v1/keys', key);
    const [random, record] = [randomFrom(seed, 'sqs'), recorder(folder, 'sqs-producer')];
    const sqsClient = openSqsClient({ urls: rig.urls, credentials, random, record });
    clients.push(sqsClient);

    await watchStatements(rig.database.url);
    for (const plant of plants) await plant.apply?.(rig.database.url);
    for (const queue of queues)
      await (queue.sqs ? createSqsQueues(queue, sqsClient) : configure(queue, observer));
    await rig.startWorkers({ seed, folder, queues, credentials });
    const schedules = await createSchedules(observer, queues, randomFrom(seed, 'schedules'));

    const scene = { rig, connect, client, sqsClient, observer, queues, schedules, folder, options };
    const { faults: inflicted, unsent, ...conditions } = await drive(scene);
    await rig.stopWorkers();
    const drained = Date.now();

    const mishaps = rig.deaths.map((detail) => ({ rule: 'processes stay up', detail }));
    if (unsent > 0)
      mishaps.push({ rule: 'everything finishes', detail: `${unsent} jobs could not be enqueued` });
    const totals = await audit({ ...scene, reader, conditions, mishaps, planted });
    await remove();
    const keep = options.keep || Object.keys(totals.violations).length > 0;
    if (!keep) rmSync(folder, { recursive: true });
    const seconds = { load: (drained - began) / 1000, check: (Date.now() - drained) / 1000 };
    return { seed, ...totals, faults: inflicted, seconds, folder: keep ? folder : undefined };
  } finally {
    await remove();
  }
}

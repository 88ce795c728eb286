import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startBystander } from './load/bystander.ts';
import { startCostWorkers } from './load/cost-workers.ts';
import { startProducers } from './load/producers.ts';
import { startReceiver } from './load/receiver.ts';
import { startWatcher } from './load/watcher.ts';
import { randomFrom } from './random.ts';
import { planFaults, striker } from './rig/faults.ts';
import { startPulse } from './rig/pulse.ts';

/** Well over the ten seconds of grace that leases get after an outage. */
const PATIENCE_MS = 45_000;
/** The share of all jobs by which the producers may trail the faults. */
const LAG = 0.02;
const SLICE_MS = 200;
/** With those that wait for their victim, as several do during a rolling restart. */
const FAULTS_AT_ONCE = 8;
const UNFINISHED = ['scheduled', 'waiting', 'ready', 'running'];
const FINISHED = ['completed', 'failed', 'cancelled'];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const withPatience = (promise) => Promise.race([promise, pause(PATIENCE_MS, undefined, { ref: false })]);

/** Waits for as long as what is `left` keeps reaching new lows. What is stuck then, the checks will name. */
async function whileShrinking(left, patienceMs = PATIENCE_MS) {
  let least = Number.POSITIVE_INFINITY;
  for (let deadline = 0; least > 0; await pause(least > 0 ? 100 : 0)) {
    const now = await left();
    if (now < least) [least, deadline] = [now, Date.now() + patienceMs];
    if (Date.now() > deadline) return false;
  }
  return true;
}

/** Clients in this process, which no fault strikes. Each enqueues until `calm()`, and works until `ended()`. */
const RESIDENTS = {
  bystander: startBystander,
  costly: startCostWorkers,
  fleeting: startWatcher,
  pushed: startReceiver,
};

/**
 * Runs the load through the faults, then lets the queues drain. Gives the `faults` inflicted, the `outages` that
 * they caused, the machine's `stalls`, and `calmAt`.
 */
export async function drive(scene) {
  const { rig, queues, folder, options } = scene;
  const logs = { faults: [], outages: [], stalls: [] };
  const log = (name) => (entry) => {
    logs[name].push(entry);
    appendFileSync(join(folder, `${name}.ndjson`), `${JSON.stringify(entry)}\n`);
  };
  let calm = false;
  let ended = false;
  const stopPulse = startPulse(rig.database, log('stalls'));
  const random = randomFrom(options.seed, 'residents');
  const residents = Promise.all(
    queues.map((queue) =>
      RESIDENTS[queue.kind]?.(queue, { ...scene, random, calm: () => calm, ended: () => ended }),
    ),
  );
  try {
    const driven = driveLoad(scene, log, () => {
      calm = true;
    });
    return { ...(await Promise.race([driven, residents.then(() => driven)])), ...logs };
  } finally {
    ended = true;
    await Promise.all([stopPulse(), withPatience(residents.catch(() => {}))]);
  }
}

async function driveLoad(scene, log, onCalm) {
  const { rig, observer, queues, schedules, options } = scene;
  const { seed, jobs, faultKinds, topUps, drainMs, onProgress } = options;
  let counts = new Map();
  const total = (names, states) =>
    sum(names.flatMap((name) => states.map((state) => counts.get(name)?.[state] ?? 0)));
  const unfinished = (names) => total(names, UNFINISHED);
  /** Gives how many jobs have yet to finish, or to be collected. */
  async function recount() {
    const { queues: found } = await observer.ask('GET', '/v1/queues?limit=1000');
    counts = new Map(found.map((queue) => [queue.name, queue.counts]));
    return sum(
      queues.map(
        ({ names, settings }) => unfinished(names) + (settings.retention ? total(names, FINISHED) : 0),
      ),
    );
  }

  const producers = startProducers({ ...scene, random: randomFrom(seed, 'producers'), unfinished });
  const { tally } = producers;
  const plan = planFaults(options.faults, faultKinds, randomFrom(seed, 'faults'));
  let struck = 0;
  const { strike, shelter } = striker(rig, {
    onOutage: log('outages'),
    onStruck(fault) {
      log('faults')(fault);
      onProgress?.({ faults: ++struck, jobs: tally.acknowledged });
    },
  });

  let failure: unknown;
  const note = (error) => {
    failure ??= error;
  };
  const produced = producers.done.catch(note);
  let producing = true;
  const counting = (async () => {
    for (; producing; await pause(300)) await recount();
  })().catch(note);

  try {
    // Counted and not timed, so that a slow machine gets as far before the first fault.
    await whileShrinking(() =>
      sum([...tally.topUps].map(([{ kind }, done]) => Math.max(0, (topUps[kind] ?? 0) - done))),
    );
    // Each stretch between two faults has its share of the jobs, and is not left far behind.
    const stretches = [{ gapMs: 1000 }, ...plan];
    const totalMs = stretches.reduce((sum, { gapMs }) => sum + gapMs, 0);
    const healing = new Set();
    let passedMs = 0;
    let flowing = true;
    for (const [index, stretch] of stretches.entries()) {
      const owed = tally.allowed - jobs * LAG;
      if (stretch.sheltered && !stretches[index - 1].sheltered) await shelter();
      if (healing.size >= FAULTS_AT_ONCE) await Promise.race(healing);
      if (stretch.kind) {
        const healed = strike(stretch)
          .catch(note)
          .then(() => healing.delete(healed));
        healing.add(healed);
      }
      for (const end = passedMs + stretch.gapMs; passedMs < end; ) {
        const sliceMs = Math.min(SLICE_MS, end - passedMs);
        passedMs += sliceMs;
        tally.allowed = Math.ceil((jobs * passedMs) / totalMs);
        await pause(sliceMs);
      }
      // While the faults wait for the bulk queues, the other queues leave them the machine.
      tally.behind = owed > tally.acknowledged;
      flowing &&= await whileShrinking(() => owed - tally.acknowledged);
      tally.behind = false;
      if (failure) throw failure;
    }
    await Promise.all(healing);
    if (flowing) await whileShrinking(() => jobs - tally.acknowledged);
  } finally {
    producing = false;
    onCalm();
    producers.stop();
    await withPatience(produced);
    await counting;
  }
  if (failure) throw failure;

  const calmAt = Date.now();
  await Promise.all(schedules.map(({ name }) => pauseAfterNextRun(observer, `/v1/schedules/${name}`)));
  await whileShrinking(recount, drainMs);
  return { calmAt, unsent: jobs - tally.acknowledged };
}

/** Two runs, since the first may have been made, though not committed, before the calm. */
async function pauseAfterNextRun(observer, path) {
  const seen = new Set();
  await whileShrinking(async () => 3 - seen.add((await observer.ask('GET', path)).lastJobId).size);
  await observer.ask('PATCH', path, { paused: true });
}

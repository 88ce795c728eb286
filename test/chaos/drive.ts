import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startProducers } from './load/producers.ts';
import { randomFrom } from './random.ts';
import { planFaults, striker } from './rig/faults.ts';

/** Well over the ten seconds of grace that leases get after an outage. */
const PATIENCE_MS = 45_000;
/** The share of all jobs by which the producers may trail the faults. */
const LAG = 0.02;
const SLICE_MS = 200;
const FAULTS_AT_ONCE = 4;

/** Waits for as long as what is `left` keeps reaching new lows. What is stuck then, the checks will name. */
async function whileShrinking(left) {
  let least = Number.POSITIVE_INFINITY;
  for (let deadline = 0; least > 0; await pause(least > 0 ? 100 : 0)) {
    const now = await left();
    if (now < least) [least, deadline] = [now, Date.now() + PATIENCE_MS];
    if (Date.now() > deadline) return false;
  }
  return true;
}

/** Runs the load through the faults, then lets the queues drain. Gives the `faults` inflicted and `calmAt`. */
export async function drive({ rig, client, observer, queues, schedules, folder, options }) {
  const { seed, jobs, faultKinds, topUps, onProgress } = options;
  let counts = new Map();
  const unfinished = (some) => some.reduce((sum, { name }) => sum + (counts.get(name) ?? 0), 0);
  async function recount() {
    const { queues: found } = await observer.ask('GET', '/v1/queues?limit=1000');
    counts = new Map(
      found.map(({ name, counts: c }) => [name, c.scheduled + c.waiting + c.ready + c.running]),
    );
    return unfinished(queues);
  }

  const producers = startProducers({ client, queues, random: randomFrom(seed, 'producers'), unfinished });
  const { tally } = producers;
  const plan = planFaults(options.faults, faultKinds, randomFrom(seed, 'faults'));
  const faults = [];
  const strike = striker(rig, (fault) => {
    faults.push(fault);
    appendFileSync(join(folder, 'faults.ndjson'), `${JSON.stringify(fault)}\n`);
    onProgress?.({ faults: faults.length, jobs: tally.acknowledged });
  });

  let failure: unknown;
  const note = (error) => {
    failure ??= error;
  };
  let producing = true;
  const counting = (async () => {
    for (; producing; await pause(300)) await recount();
  })().catch(note);

  try {
    // Counted and not timed, so that a slow machine gets as far before the first fault.
    await whileShrinking(() => topUps - tally.topUps);
    // Each stretch between two faults has its share of the jobs, and is not left far behind.
    const stretches = [{ gapMs: 1000 }, ...plan];
    const totalMs = stretches.reduce((sum, { gapMs }) => sum + gapMs, 0);
    const healing = new Set();
    let passedMs = 0;
    let flowing = true;
    for (const stretch of stretches) {
      const owed = tally.allowed - jobs * LAG;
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
      flowing &&= await whileShrinking(() => owed - tally.acknowledged);
      if (failure) throw failure;
    }
    await Promise.all(healing);
    if (flowing) await whileShrinking(() => jobs - tally.acknowledged);
  } finally {
    producing = false;
    await Promise.race([producers.stop(), pause(PATIENCE_MS, undefined, { ref: false })]);
    await counting;
  }
  if (failure) throw failure;

  const calmAt = Date.now();
  await Promise.all(schedules.map(({ name }) => pauseAfterNextRun(observer, `/v1/schedules/${name}`)));
  await whileShrinking(recount);
  return { faults, calmAt, unsent: jobs - tally.acknowledged };
}

/** Two runs, since the first may have been made, though not committed, before the calm. */
async function pauseAfterNextRun(observer, path) {
  const seen = new Set();
  await whileShrinking(async () => 3 - seen.add((await observer.ask('GET', path)).lastJobId).size);
  await observer.ask('PATCH', path, { paused: true });
}

import { setTimeout as pause } from 'node:timers/promises';

const restartAfter =
  (signal) =>
  async ({ process }) => {
    await process.end(signal);
    await process.start();
  };

async function freeze({ process }, ms) {
  process.signal('SIGSTOP');
  await pause(ms);
  process.signal('SIGCONT');
}

async function cut(proxy, ms) {
  proxy.refuse();
  await pause(ms / 4);
  proxy.restore();
}

/** The next answer to a claim, an enqueue and a lease call, and the next that the database gives with a row. */
async function loseAnswers({ front, back }, ms) {
  const lost = ['"leaseToken"', '"duplicate"', '"state"'].map(front.cutOnAnswer);
  await Promise.race([Promise.all([...lost, back.cutOnAnswer('SELECT 1')]), pause(ms)]);
}

function failOver(database, ms, { instances }) {
  return database.failOver(300 + ms / 8, (url) => {
    for (const { back } of instances) back.retarget(url);
  });
}

const anInstance = (rig, number) => [rig.instances[number % rig.instances.length]];
const aWorker = (rig, number) => [rig.workers[number % rig.workers.length]];
const theDatabase = (rig) => [rig.database];

/** Each strikes its `victims` one after another, and leaves them running again. */
const FAULTS = {
  'instance killed': { victims: anInstance, strike: restartAfter('SIGKILL') },
  'instance frozen': { victims: anInstance, strike: freeze },
  'worker killed': { victims: aWorker, strike: restartAfter('SIGKILL') },
  'worker frozen': { victims: aWorker, strike: freeze },
  'clients cut': { victims: anInstance, strike: ({ front }, ms) => cut(front, ms) },
  'clients half-open': { victims: anInstance, strike: ({ front }) => front.halfOpen() },
  'database cut': { victims: anInstance, strike: ({ back }, ms) => cut(back, ms) },
  'database half-open': { victims: anInstance, strike: ({ back }) => back.halfOpen() },
  'answers lost': { victims: anInstance, strike: loseAnswers },
  'database crash': { victims: theDatabase, strike: (database) => database.crash(), heavy: true },
  failover: { victims: theDatabase, strike: failOver, heavy: true },
  'rolling restart': { victims: (rig) => rig.instances, strike: restartAfter('SIGTERM'), heavy: true },
};

export const FAULT_KINDS = Object.keys(FAULTS);

/** Dealt in rounds. The first has every kind once; later ones have the light kinds twice. */
export function planFaults(count, kinds, random) {
  const deck = random.shuffled(kinds);
  while (deck.length < count) {
    deck.push(...random.shuffled([...kinds, ...kinds.filter((kind) => !FAULTS[kind].heavy)]));
  }
  return deck.slice(0, count).map((kind) => ({
    kind,
    victim: random.between(0, 999),
    ms: random.between(300, 3500),
    gapMs: random.between(300, 2500),
  }));
}

/** Gives a function that inflicts a fault. Faults overlap, but those on one victim wait their turn. */
export function striker(rig, onStruck) {
  const busy = new Map();
  return async ({ kind, victim, ms }) => {
    const victims = FAULTS[kind].victims(rig, victim);
    let began: Date | undefined;
    for (const one of victims) {
      const healed = Promise.resolve(busy.get(one)).then(() => {
        began ??= new Date();
        return FAULTS[kind].strike(one, ms, rig);
      });
      busy.set(one, healed);
      await healed;
    }
    onStruck({ kind, victims: victims.map(({ name }) => name), began, ended: new Date() });
  };
}
